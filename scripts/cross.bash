# What the scripts that build for other systems have in common. They source it, in the project's folder.

# once MARK COMMAND...: runs the command, unless it has succeeded before.
once() {
    [[ -e $1 ]] || {
        "${@:2}"
        touch "$1"
    }
}

# conda_libraries PLATFORM FOLDER PACKAGE...
conda_libraries() {
    rm -rf "$2"
    CONDA_OVERRIDE_OSX=12.0 micromamba create --yes --platform "$1" --prefix "$2" --override-channels --channel conda-forge \
        "${@:3}" > /dev/null
}

# debian_sources FOLDER PACKAGE...: unpacks each, from Debian's latest point release, as FOLDER/PACKAGE. The system's
# own lists are left alone.
debian_sources() {
    local folder=$1 package
    local apt=(apt-get -qq -o Dir::Etc::SourceList="$folder/sources.list" -o Dir::Etc::SourceParts=-
        -o Dir::State::Lists="$folder/lists" -o Dir::Cache="$folder" -o APT::Sandbox::User="$(id -un)")
    rm -rf "$folder"
    mkdir -p "$folder/lists/partial"
    # shellcheck disable=SC2016
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Label: Debian' | sort -u > "$folder/sources.list"
    "${apt[@]}" update
    for package in "${@:2}"; do
        (cd "$folder" && "${apt[@]}" source --only-source "$package" > /dev/null && mv "$package"-*/ "$package")
    done
}

# build_and_install SOURCE BUILD CMAKE_OPTION...
build_and_install() {
    cmake -S "$1" -B "$2" --log-level=WARNING -Wno-dev -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE='-O2 -DNDEBUG -w' "${@:3}"
    cmake --build "$2" --parallel "$(nproc)" --target install
}

# Prints the path of Zig, which it installs if need be.
zig_path() {
    local folder=$PWD/build-zig
    [[ -x $folder/ziglang/zig ]] || {
        scripts/setup python3-pip
        /usr/bin/python3 -m pip install --quiet --root-user-action ignore --target "$folder" ziglang==0.15.2
    } >&2
    echo "$folder/ziglang/zig"
}
