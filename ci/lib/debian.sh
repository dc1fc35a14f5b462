# shellcheck shell=bash
# Downloads from the machine's Debian mirror, with a private apt state that needs no root.

debian_mirror() {
    # shellcheck disable=SC2016 # apt expands these
    apt-get indextargets --no-release-info --format '$(RELEASE) $(COMPONENT) $(REPO_URI)' |
        awk '/^(bookworm|trixie|(old)*stable) main / && !found++ { print $3 }'
}

# private_apt deb|deb-src SUITE ARGUMENT...: runs apt-get on that suite alone, with its state in ./apt.
private_apt() {
    local mirror
    local apt=(apt-get -o "Dir::Etc::sourcelist=$PWD/apt/sources.list" -o Acquire::Retries=3
        -o "Dir::Etc::sourceparts=$PWD/apt/parts" -o "Dir::State::lists=$PWD/apt/lists"
        -o "Dir::Cache=$PWD/apt/cache")
    if [[ ! -d apt ]]; then
        mirror=${DEBIAN_MIRROR:-$(debian_mirror)}
        [[ $mirror ]] || die "apt's sources name no Debian mirror: set DEBIAN_MIRROR to one"
        mkdir -p apt/lists/partial apt/parts apt/cache
        echo "$1 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $2 main" >apt/sources.list
        "${apt[@]}" update --error-on=any
    fi
    "${apt[@]}" "${@:3}"
}

# debian_packages SUITE PACKAGE...: prints a folder with those packages in debs/, and unpacked in root/.
debian_packages() {
    # apt would otherwise look for the version that this machine has installed.
    cached "debian-$2" download_packages "$@" -- -o Dir::State::status=/dev/null
}

download_packages() {
    local package
    mkdir debs root
    (cd debs && private_apt deb "$1" download "${@:2}" && rm -r apt)
    for package in debs/*.deb; do
        dpkg-deb --extract "$package" root
    done
}
