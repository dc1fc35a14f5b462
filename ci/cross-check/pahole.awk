# The facts in pahole's listing. It prints no size for a union, so the first file is the output of
# --sizes, which has the same types in the same order.

FILENAME == ARGV[1] { size[FNR] = $2; next }

/^[a-z].*\{$/ {
    name = $(NF - 1) ~ /^(struct|union)$/ ? "-" : $(NF - 1)
    record = "record " name " " size[++records]
}
/^\}/ { print record }

# A member of the outermost type. One of a nested type ends on the line of its closing brace.
/^\t[^\t].*; *\/\* +[0-9]+(: *[0-9]+)? +[0-9]+ \*\/$/ {
    split($0, halves, /; *\/\*/)
    count = split(halves[2], place, /[: ]+/)
    member = halves[1]
    width = match(member, /:[0-9]+$/) ? substr(member, RSTART + 1) : ""
    if (match(member, /\(\*+ *[A-Za-z_][A-Za-z_0-9]*/))
        member = substr(member, RSTART, RLENGTH)
    sub(/(:[0-9]+|(\[[0-9]*\])+)$/, "", member)
    member = match(member, /[A-Za-z_0-9]+$/) ? substr(member, RSTART) : "-"
    record = record " " member "@" place[2] * 8 + (count == 5 ? place[3] : 0)
    if (width != "")
        print "bit-field", name, member, width
}
