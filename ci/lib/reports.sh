# shellcheck shell=bash

# report_options STEM: prints, one a line, the options that write STEM.* in every format.
report_options() {
    printf -- '--report=%s\n' "json:$1.json" "sarif:$1.sarif" "junit:$1.xml" "markdown:$1.md" "html:$1.html"
}

# write_comparison STEM OLD NEW OPTION...: writes STEM.{txt,md,html}. A break is a result here, not an error.
write_comparison() {
    "$ABIGATE" diff "${@:2}" --report "markdown:$1.md" --report "html:$1.html" >"$1.txt" || (($? == 1))
}
