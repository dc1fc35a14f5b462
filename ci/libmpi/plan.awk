# Reads what make asked of libtool: paragraphs of a folder and the arguments, one a line.
# Writes the libtool arguments that link libmpi, less its objects, to the file "link", and prints a
# line for each of those objects: its source, its folder under build/, and its compile command.
# The printed paths are relative to `root`, which holds src/ and build/.
BEGIN { RS = ""; FS = "\n"; OFS = "\t" }

function resolve(folder, path,    parts, count, i, kept, depth, result) {
    count = split(path ~ /^\// ? path : folder "/" path, parts, "/")
    for (i = 1; i <= count; i++) {
        if (parts[i] == "..") depth--
        else if (parts[i] != "" && parts[i] != ".") kept[++depth] = parts[i]
    }
    for (i = 1; i <= depth; i++) result = result "/" kept[i]
    return index(result, root "/") == 1 ? substr(result, length(root) + 2) : result
}

# The folder's own -I flags are left out, so that the commands of different folders can be equal.
function read_compile(first,    i, folder, command, path) {
    folder = substr(resolve($1, "."), length("build/") + 1)
    for (i = first; i < NF && $i != "-c"; i++) {
        if (match($i, /^-(I|iquote)/) && RLENGTH < length($i)) {
            path = resolve($1, substr($i, RLENGTH + 1))
            if (path != "build/" folder && path != "src/" folder) command = command OFS substr($i, 1, RLENGTH) path
        } else {
            command = command OFS $i
        }
    }
    compile[resolve($1, $(NF - 1))] = resolve($1, $NF) OFS folder command
}

function read_link(    i, output, parts, others, is_shared) {
    for (i = 2; i <= NF; i++) {
        if ($(i - 1) == "-o") output = resolve($1, $i)
        if ($i ~ /\.l[oa]$/ && $(i - 1) != "-o") parts = parts OFS resolve($1, $i)
        else others = others $i "\n"
        if ($i == "-rpath") is_shared = 1
    }
    if (output == "build/ompi/libmpi.la") printf "%s", others >"link"
    else if (is_shared) parts = "" # its exports are not libmpi's
    inputs[output] = parts
}

# The libraries outside ompi/, such as libopen-pal, are shared ones.
function print_objects(library,    parts, count, i) {
    count = split(substr(inputs[library], 2), parts, OFS)
    for (i = 1; i <= count; i++) {
        if (seen[parts[i]]++) continue
        if (parts[i] in inputs) print_objects(parts[i])
        else if (parts[i] in compile) print compile[parts[i]]
        else if (parts[i] ~ /^build\/ompi\//) fail("make did not ask libtool for " parts[i])
    }
}

function fail(message) {
    print "error: " message >"/dev/stderr"
    exit 1
}

{
    for (mode = 2; mode <= NF && $mode !~ /^--mode=/; mode++) continue
    if ($mode == "--mode=compile") read_compile(mode + 1)
    if ($mode == "--mode=link") read_link()
}

END {
    if (!("build/ompi/libmpi.la" in inputs)) fail("the Makefiles do not link libmpi.la")
    print_objects("build/ompi/libmpi.la")
}
