# shellcheck shell=bash
# Sourced from the top folder. Finds programs on PATH, or else installs them under .tools.

tools=$PWD/.tools
missing=()
mkdir -p "$tools/bin"
export PATH=$tools/bin:$PATH:/usr/sbin

# is_usable PROGRAM [VERSION]: whether it is on PATH, and `PROGRAM version` holds that text.
is_usable() {
    command -v "$1" >/dev/null && { [[ -z ${2-} ]] || [[ $("$1" version 2>/dev/null) == *"$2"* ]]; }
}

# conda_install PACKAGE: each has a folder of its own, so that two versions of one can stand side by side.
conda_install() {
    local folder=$tools/${1//=/-}
    if [[ ! -d $folder/bin ]]; then
        command -v micromamba >/dev/null || return 1
        echo "installing $1" >&2
        micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$1" >&2 || return 1
    fi
    echo "$folder/bin"
}

# need PROGRAM CONDA_PACKAGE [VERSION]
need() {
    local folder
    is_usable "$1" "${3-}" && return
    if folder=$(conda_install "$2"); then
        ln -sf "$folder/$1" "$tools/bin/$1"
        hash -r
    else
        missing+=("$1 ${3-}")
    fi
}

# need_helm MAJOR CONDA_PACKAGE: sets KRMFN_TEST_HELM3 or KRMFN_TEST_HELM4, unless it is set.
need_helm() {
    local variable=KRMFN_TEST_HELM$1 folder
    if [[ -n ${!variable-} ]]; then
        return
    elif is_usable helm "Version:\"v$1."; then
        export "$variable=$(command -v helm)"
    elif folder=$(conda_install "$2"); then
        export "$variable=$folder/helm"
    else
        missing+=("helm $1 (or its path in $variable)")
    fi
}

# need_debian PROGRAM PACKAGE: for what conda-forge lacks. The package is unpacked, not installed.
need_debian() {
    is_usable "$1" && return
    mkdir -p "$tools/$2"
    if (cd "$tools/$2" && apt-get download -qq "$2" && dpkg-deb --extract ./*.deb .) 2>/dev/null; then
        ln -sf "$tools/$2/usr/bin/$1" "$tools/bin/$1"
    else
        missing+=("$1 (Debian's package $2)")
    fi
}

need_rust_target() {
    [[ -d $(rustc --print target-libdir --target "$1") ]] || rustup target add "$1" || missing+=("Rust's target $1")
}

stop_if_missing() {
    ((${#missing[@]})) || return 0
    echo "These programs are missing. Put them on PATH; with micromamba there, most are fetched for you:" >&2
    printf '  %s\n' "${missing[@]}" >&2
    exit 1
}

need_test_programs() {
    need kustomize kustomize=5.8.1 v5.8.1
    need helm kubernetes-helm=4.2.0
    need_helm 3 kubernetes-helm=3
    need_helm 4 kubernetes-helm=4.2.0
    need helmfile helmfile
    need go go-nocgo
    need oras oras
    need sops go-sops
    need age age
    need age-keygen age
    need flux flux=2.8.8
    need etcd etcd
    need kube-apiserver kubernetes-server
    need kubectl kubernetes-client
    need actionlint actionlint
    need shellcheck shellcheck
    need git git
    need jq jq
    need openssl openssl
    need ssh openssh
    need ssh-keygen openssh
    need sshd openssh
    need script util-linux
    need_debian docker-registry docker-registry
    need_rust_target wasm32-wasip1
}
