# Reads the output of plan.awk, and sorts the sources into batches that can be compiled as one file.
# Writes N.command and N.members for each batch. A member is a source, its folder and its hollow copy.
# With `apart` set, every source is a batch of its own.
BEGIN { FS = OFS = "\t" }

function exists(path,    line, status) {
    status = (getline line <path)
    close(path)
    return status >= 0
}

# Sets `text` to the source with a trap at the start of each function. The compiler still reads
# the body and describes its types, but generates no code for it.
# Sets `macros` to those that it changes, and `names` to those that could clash: one that is missed
# only costs time. Returns whether the source can share its view of the headers.
function read_source(path,    folder, line, previous, words, declaration, can_share) {
    folder = path
    sub(/[^\/]*$/, "", folder)
    text = ""
    split("", macros)
    split("", names)
    can_share = 1
    for (; (getline line <path) > 0; previous = line) {
        if (line ~ /^[ \t]*#/) {
            split(line, words, /[^A-Za-z0-9_]+/)
            if (words[2] == "define" || words[2] == "undef") macros[words[3]]
            if (words[2] == "include" && length(macros) || words[2] == "pragma" && words[3] != "weak") can_share = 0
            if (words[2] == "include" && split(line, words, "\"") > 2 && exists(folder words[2]))
                line = "#include \"" folder words[2] "\""
        } else if (declaration != "" || line ~ /^static|^(typedef )?struct [A-Za-z0-9_]+ *[{]/) {
            declaration = declaration " " line
            if (sub(/[ \t]*[[({=;].*/, "", declaration)) {
                sub(/.*[^A-Za-z0-9_]/, "", declaration)
                if (declaration != "FUNC_NAME") names[declaration]
                declaration = ""
            }
        }
        text = text line (line ~ /\) [{] *$/ || line ~ /^[{] *$/ && previous ~ /\) *$/ ? "__builtin_trap();\n" : "\n")
    }
    close(path)
    return can_share
}

# No source sees the macros of another, and each has a FUNC_NAME of its own.
function write_hollow(copy,    name) {
    macros["FUNC_NAME"]
    for (name in macros) print "#pragma push_macro(\"" name "\")" >copy
    print "#define FUNC_NAME FUNC_NAME_" NR "\n#line 1 \"" $1 "\"\n" text >copy
    for (name in macros) print "#pragma pop_macro(\"" name "\")" >copy
    close(copy)
}

function has_room(batch,    name) {
    for (name in names) if ((batch, name) in taken) return 0
    return 1
}

{
    command = substr($0, length($1 $2) + 3)
    # Under -fvisibility, a header of another source could export a symbol that is really hidden.
    can_share = !apart && command !~ /-fvisibility/ && read_source($1)
    if (can_share) write_hollow(NR ".hollow")
    for (batch = can_share ? 1 : count + 1; batch <= count; batch++)
        if (shared_command[batch] == command && has_room(batch)) break
    if (batch > count) {
        shared_command[++count] = can_share ? command : ""
        print command >(batch ".command")
        close(batch ".command")
    }
    for (name in names) taken[batch, name]
    print $1, $2, NR ".hollow" >>(batch ".members")
    close(batch ".members")
}
