# shellcheck shell=bash
# The files of the census, and the two ways to ask whether they load.

# census_files: prints a folder with each package that depends on libopenmpi3 in users/NAME, their
# ELF files listed in "files", and a link to each of their libraries and their dependencies' in lib/.
census_files() {
    local packages
    packages=$(cached census-packages download_census)
    cached census-files list_census "$packages"
}

download_census() {
    local index role package
    private_apt deb bookworm update
    # shellcheck disable=SC2016 # apt expands it
    index=$(private_apt deb bookworm indextargets --format '$(FILENAME)' 'Created-By: Packages')
    /usr/lib/apt/apt-helper cat-file "$index" | awk -f "$ROOT/ci/census-packages.awk" | LC_ALL=C sort >packages
    # shellcheck disable=SC2046 # one name a word
    private_apt deb bookworm download $(awk '{ print $2 "=" $3 }' packages)
    while read -r role package _; do
        if [[ $role == user ]]; then mkdir -p "users/$package"; else mkdir -p "libraries/$package"; fi
        dpkg-deb --extract "$package"_*.deb ./*/"$package"
    done <packages
    rm -r apt ./*.deb
}

list_census() {
    local file
    ln -s "$1"/{users,packages} .
    mkdir lib
    # Where two have one name, that in the folder nearest the root wins, as the loader would have it.
    while read -r _ file; do
        [[ -e lib/${file##*/} ]] || ln -s "$file" lib/
    done < <(find "$1"/{users,libraries} -name '*.so*' -xtype f -printf '%d %p\n' | LC_ALL=C sort -n)
    find users/ -type f ! -name '*.a' ! -name '*.debug' -print0 |
        xargs -0 sh -c 'readelf --dynamic --wide "$@" /dev/null 2>/dev/null || true' sh |
        awk '/^File: / { file = substr($0, 7) } /\(NEEDED\)/ && !seen[file]++ { print file }' | LC_ALL=C sort >files
}

# each_file CENSUS MPI-LIB LDD-OPTION... <FILES: prints the loader's output, with the file's name
# and a tab before each line.
each_file() {
    # shellcheck disable=SC2016 # the inner shell expands these
    env -C "$1" xargs -r -d '\n' -P "$JOBS" -n 1 bash -c \
        'LD_LIBRARY_PATH=$0 ldd "$@" 2>&1 | while read -r line; do printf "%s\t%s\n" "${!#}" "$line"; done' \
        "$2:$1/lib" "${@:3}"
}

# trace_on_old CENSUS OLD-LIB: a recipe. "files" lists those that load Open MPI, directly or through
# other libraries. "absent" names what they need and the census has not, such as a Java runtime.
trace_on_old() {
    each_file "$1" "$2" <"$1/files" >trace
    grep -F "=> $2/libmpi.so.40 " trace | cut -f 1 | LC_ALL=C sort -u >files
    awk -F '[\t ]' 'FNR == NR { wanted[$0] } $1 in wanted && / => not found$/ { print $2 }' files trace |
        LC_ALL=C sort -u >absent
    rm trace
}

# ask_loader CENSUS MPI-LIB OLD-LIB <FILES: prints "FILE<tab>CAUSE" for each library that is not
# found, and each symbol of 4.1.4 that is undefined or has another size. Other undefined symbols have
# the cause "?": plug-ins, such as Python's modules, have those on any MPI.
ask_loader() {
    each_file "$1" "$2" -r | awk -F '\t' -v OFS='\t' -v folder="$2" '
        FNR == NR { split($0, word, " "); old[word[3]]; next }
        { split($2, word, "[ ,`\047]+") }
        $2 ~ / => not found$/ { print $1, word[1] }
        $2 ~ /^undefined symbol: / { print $1, (word[3] in old ? word[3] : "?") }
        $2 ~ / has different size in shared object/ && word[3] in old { print $1, word[3] }
        word[1] ~ /^lib(mpi(_cxx|_mpifh|_usempi.*)?|oshmem)\.so\.40$/ && word[3] ~ /^\// && index(word[3], folder "/") != 1 {
            print "error: " $1 " loads " word[3] ", of another MPI" >"/dev/stderr"
            exit 2
        }' <(nm -D --defined-only "$3"/lib*.so.40) - | LC_ALL=C sort -u
}

# ask_abigate CENSUS MPI-LIB OLD-LIB <FILES: prints "FILE<tab>CAUSE" for each cause of a failure,
# and the cause "?" where abigate could not tell.
ask_abigate() {
    local files answer
    mapfile -t files
    answer=$(env -C "$1" LD_LIBRARY_PATH="$1/lib" "$ABIGATE" scan "${files[@]}" --with "$2" --old "$3" \
        --symbols-only --format json) || true
    [[ $(jq '.programs | length' <<<"$answer") == "${#files[@]}" ]] || die "abigate scan did not answer for every file"
    jq -r '.programs[] | "\(.path)\t\(.causes[], (select(.status == "unknown") | "?"))"' <<<"$answer" | LC_ALL=C sort -u
}
