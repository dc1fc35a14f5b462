# The facts that a baseline's layouts and exports record.

function attribute(name,    i) {
    for (i = 2; i <= NF && $i != ":"; i++)
        if (index($i, name "=") == 1)
            return substr($i, length(name) + 2)
    return ""
}

function tag(name) {
    sub(/#.*/, "", name)
    return name ~ /^~/ ? "-" : name
}

function end_record() {
    if (record != "")
        print record
    record = ""
}

/^[^ ]/ { end_record() }
$1 == "part" { measured = $2 != "headers" }
!measured { next }

/^(struct|union) / && attribute("size") != "" {
    name = tag($2)
    record = "record " name " " attribute("size")
}
/^  member / {
    record = record " " $2 "@" attribute("at") * 8 + attribute("bit")
    if (attribute("width") != "")
        print "bit-field", name, $2, attribute("width")
}
/^enum / && attribute("size") != "" { print "scalar", attribute("size"), tag($2) }
/^base / { print "scalar", substr($NF, 6), tag(substr($0, 6, index($0, " : ") - 6)) }
/^(object|tls) / && attribute("size") != "" { print "object", $2, attribute("size") }
