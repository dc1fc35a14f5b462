# Writes reports/census.md from the lists that ci/census names with part=NAME. Each is sorted.

function package_of(file,    folders) {
    split(file, folders, "/")
    return folders[2]
}

# A missing library hides which of the undefined symbols are its own, so it is the file's one cause.
function note_failure(state, file, missing) {
    if (missing == "libmpi_cxx.so.40")
        cause[state, file] = "`libmpi_cxx.so.40` is missing, and " \
            (file in direct ? "the file links it" : "a library that the file loads links it")
    else if (missing ~ /\.so/)
        cause[state, file] = "`" missing "` is missing"
    else if (!((state, file) in cause))
        cause[state, file] = "`" missing "` is undefined, or has another size"
}

# A package counts once, under the cause of a file that links libmpi_cxx if it has one.
function count(state,    i, file, package, why) {
    for (i = 1; i <= file_count; i++) {
        file = files[i]
        if (!((state, file) in cause))
            continue
        package = package_of(file)
        why = cause[state, file]
        if (!(why in known))
            causes[known[why] = ++cause_count] = why
        failed_files[state]++
        files_by[state, why]++
        failed_in[state, package]++
        if (file in direct || !((state, package) in blame))
            blame[state, package] = why
    }
    for (i = 1; i <= package_count; i++)
        if ((state, packages[i]) in blame) {
            failed_packages[state]++
            packages_by[state, blame[state, packages[i]]]++
        }
}

function list_packages(state, why,    i, package) {
    printf "\n## On %s: %s\n\n| Package | Version | Files that fail, of those that load MPI |\n|---|---|---|\n", state, why
    for (i = 1; i <= package_count; i++) {
        package = packages[i]
        if ((state, package) in blame && blame[state, package] == why)
            printf "| %s | `%s` | %d of %d |\n", package, version[package], failed_in[state, package], files_in[package]
    }
}

part == "packages" && $1 == "user" { packages[++package_count] = $2; version[$2] = $3 }
part == "files" { files[++file_count] = $0; files_in[package_of($0)]++ }
part == "absent" { absent = absent (absent ? ", " : "") "`" $0 "`" }
part == "direct" { direct[$0] }
part == "stock" || part == "fixed" {
    split($0, column, "\t")
    if (column[2] != "?")
        note_failure(part, column[1], column[2])
    else if (part == "fixed" && !needs_more[column[1]]++)
        needs_more_count++
}

END {
    count("stock")
    count("fixed")
    print "# Debian 12's packages for Open MPI 4, on 5.0.7\n"
    print "Written by `make census`: see [the method](../docs/v4-programs.md#evidence). The loader and abigate agree on every file.\n"
    print "| | Stock | Fixed |\n|---|---|---|"
    printf "| Packages that load, of %d | %d | %d |\n", package_count,
        package_count - failed_packages["stock"], package_count - failed_packages["fixed"]
    printf "| Files that load, of %d | %d | %d |\n", file_count,
        file_count - failed_files["stock"], file_count - failed_files["fixed"]
    print "\n| Cause | Packages (files) on stock | On fixed |\n|---|---|---|"
    for (c = 1; c <= cause_count; c++)
        printf "| %s | %d (%d) | %d (%d) |\n", causes[c], packages_by["stock", causes[c]],
            files_by["stock", causes[c]], packages_by["fixed", causes[c]], files_by["fixed", causes[c]]
    printf "\nOf the files that load, %d find all that they need of MPI but also need something else: the program that they\n", needs_more_count
    print "plug into, such as Python" (absent ? ", or a library that the census does not download (" absent ")." : ".")
    for (c = 1; c <= cause_count; c++) {
        if (packages_by["stock", causes[c]])
            list_packages("stock", causes[c])
        if (packages_by["fixed", causes[c]])
            list_packages("fixed", causes[c])
    }
    for (p = 1; p <= package_count; p++)
        if (!(("stock", packages[p]) in blame))
            unaffected = unaffected (unaffected ? ", " : "") packages[p]
    print "\n## Packages that load on stock\n\n" unaffected "."
}
