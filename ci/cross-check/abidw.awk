# The facts in abidw's XML, which has one element a line.

function attribute(name) {
    if (!match($0, " " name "='[^']*'"))
        return ""
    return substr($0, RSTART + length(name) + 3, RLENGTH - length(name) - 4)
}

/<elf-symbol / && attribute("size") != "" { print "object", attribute("name"), attribute("size") }

/<(class|union)-decl / && !/\/>$/ {
    anonymous = attribute("is-anonymous") != "" || attribute("naming-typedef-id") != ""
    record[++depth] = "record " (anonymous ? "-" : attribute("name")) " " attribute("size-in-bits") / 8
}
/<data-member / { offset = attribute("layout-offset-in-bits") + 0 }
/<var-decl / && depth {
    record[depth] = record[depth] " " (attribute("name") == "" ? "-" : attribute("name")) "@" offset
}
/<\/(class|union)-decl>/ { print record[depth--] }
