# Reads a Debian Packages index. Prints "user NAME VERSION" for each package that depends on
# libopenmpi3, and "library NAME VERSION" for each library package that those need in turn.

function field(name,    start) {
    start = index("\n" $0, "\n" name ": ")
    if (!start)
        return ""
    split(substr($0, start + length(name) + 2), lines, "\n")
    return lines[1]
}

# Of a choice between packages, apt too prefers the first.
function add_libraries(package,    needs, count, i, name) {
    count = split(depends[package], needs, ", ")
    for (i = 1; i <= count; i++) {
        name = needs[i]
        sub(/[ :].*/, "", name)
        if (name ~ /^lib/ && name !~ /-dev$/ && name in version && !(name in role)) {
            role[name] = "library"
            add_libraries(name)
        }
    }
}

BEGIN { RS = "" }

# The census brings its own Open MPI, and the loader needs the C library that it came with.
field("Source") !~ /^(openmpi|glibc)( |$)/ && field("Architecture") != "all" {
    package = field("Package")
    version[package] = field("Version")
    depends[package] = field("Depends")
    if (depends[package] ~ /(^| )libopenmpi3([ ,]|$)/)
        role[package] = users[package] = "user"
}

END {
    for (package in users)
        add_libraries(package)
    for (package in role)
        print role[package], package, version[package]
}
