#!/bin/sh
# Finds what a goal needs and is missing. `check` names it and fails; `install` installs it: with
# apt-get what apt has, if the user can be root, and the rest from conda-forge into TOOLS.
#
#     scripts/dependencies.sh check|install build|demo|test|lint|deb
#     scripts/dependencies.sh install bundle    # all of it from conda-forge, into TOOLS
#     scripts/dependencies.sh llvm-config       # prints the one to build with
set -eu
action=$1
goal=${2-}
own_toolkit=$HOME/.local/share/cudalint/cuda
torch=${TORCH_PREFIX:-$HOME/.local/share/cudalint/torch}
tools=${TOOLS:-$HOME/.local/share/cudalint/tools}
export PATH="$PATH:$tools/bin"
export PKG_CONFIG_PATH="$tools/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}"

# The solver's budgets count Z3's own steps, so its version is one that the fixtures pass with.
conda_z3=libz3=4.16
conda_clang=clangdev=22
case $(uname -m) in
x86_64) platform=linux-64 ;;
*) platform=linux-aarch64 ;;
esac

fail() {
    echo "$@" >&2
    exit 1
}

has_libclang() {
    test -e "$("$1" --includedir 2>/dev/null)/clang-c/Index.h"
}

# Before 21, libclang cannot show all of a class template, so only LLVM_CONFIG selects one of those.
# One in TOOLS stays in use, since its LLVM would hide that of a later system package.
find_llvm_config() {
    if [ -n "${LLVM_CONFIG-}" ]; then
        echo "$LLVM_CONFIG"
        has_libclang "$LLVM_CONFIG"
        return
    fi
    for candidate in "$tools/bin/llvm-config" llvm-config-22 llvm-config-21 llvm-config; do
        case $("$candidate" --version 2>/dev/null) in
        21.* | 22.*) has_libclang "$candidate" && command -v "$candidate" && return ;;
        esac
    done
    return 1
}

# need DEBIAN CONDA COMMAND...: the package is missing if the command fails. CONDA is "-" if it
# cannot come from conda-forge.
need() {
    debian_name=$1
    conda_name=$2
    shift 2
    "$@" >/dev/null 2>&1 && return
    missing="$missing $debian_name"
    [ "$conda_name" = - ] || missing_in_conda="$missing_in_conda $conda_name"
}

find_missing_packages() {
    missing=
    missing_in_conda=
    need gcc - command -v "${CC:-cc}"
    need libc6-dev - test -e /usr/include/stdio.h
    need pkg-config pkg-config command -v pkg-config
    need "llvm-$apt_clang libclang-$apt_clang-dev" "$conda_clang" find_llvm_config
    need libcjson-dev - pkg-config libcjson
    need libxxhash-dev xxhash pkg-config libxxhash
    need libz3-dev "$conda_z3" pkg-config z3
    need libexpat1-dev expat pkg-config expat
    case $goal in
    demo | test) need g++ - command -v g++ ;; # for the C++ library's headers
    esac
    case $goal in
    test)
        need check check pkg-config check
        need python3 python python3 -c 'import json'
        need git git command -v git
        need cmake cmake command -v cmake
        need bear bear command -v bear
        need neovim nvim command -v nvim
        ;;
    deb) need dpkg-dev - command -v dpkg-shlibdeps ;;
    lint)
        need check check pkg-config check
        need clang-format-22 - command -v clang-format-22
        need clang-tidy-22 - command -v clang-tidy-22
        need libclang-rt-22-dev - test -d /usr/lib/llvm-22/lib/clang/22/include/sanitizer
        need shellcheck shellcheck command -v shellcheck
        need flake8 flake8 command -v flake8
        need mypy mypy command -v mypy
        ;;
    esac
}

can_use_apt() {
    [ "${USE_APT-}" != no ] && command -v apt-get >/dev/null || return 1
    [ "$(id -u)" != 0 ] || return 0
    command -v sudo >/dev/null && { id -nG | grep -qwE 'sudo|admin' || sudo -n true 2>/dev/null; }
}

apt_has() {
    LC_ALL=C apt-cache policy "$1" | grep -q 'Candidate: [0-9]'
}

install_with_apt() {
    sudo=
    [ "$(id -u)" = 0 ] || sudo=sudo
    echo "Asking ${sudo:+sudo }apt-get for:$missing"
    $sudo apt-get update -qq
    apt_has libclang-22-dev || apt_clang=21
    find_missing_packages
    set --
    for package in $missing; do
        ! apt_has "$package" || set -- "$@" "$package"
    done
    [ $# = 0 ] ||
        $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
}

# install_with_conda PREFIX ARGUMENT...
install_with_conda() {
    prefix=$1
    shift
    conda=$(command -v micromamba || command -v mamba || command -v conda) ||
        fail "Install micromamba, mamba or conda, and run this again to get from conda-forge: $*"
    echo "Installing from conda-forge in $prefix: $*"
    # This makes the folder an environment, whatever else it holds.
    mkdir -p "$prefix/conda-meta"
    touch "$prefix/conda-meta/history"
    "$conda" install --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

# cJSON always comes from the distribution. Unpacking its package needs no root.
download_cjson() {
    echo "Unpacking apt's libcjson1 and libcjson-dev in $tools"
    download=$(mktemp -d)
    trap 'rm -rf "$download"' EXIT
    mkdir -p "$download/lists/partial"
    set -- -qq -o "Dir::State::Lists=$download/lists" -o "Dir::Cache=$download" \
        -o "APT::Sandbox::User=$(id -un)"
    (cd "$download" && apt-get "$@" update && apt-get "$@" download libcjson1 libcjson-dev)
    for package in "$download"/*.deb; do
        dpkg-deb --extract "$package" "$download"
    done
    copy_cjson "$download/usr/include" "$download"/usr/lib/*-linux-gnu
}

# copy_cjson INCLUDE_FOLDER LIBRARY_FOLDER
copy_cjson() {
    mkdir -p "$tools/include/cjson" "$tools/lib/pkgconfig" "$tools/share/licenses/libcjson"
    cp "$1/cjson/cJSON.h" "$tools/include/cjson"
    cp "$2/libcjson.so.1" "$tools/lib"
    ln -sf libcjson.so.1 "$tools/lib/libcjson.so"
    sed '/\*\//q' "$1/cjson/cJSON.h" >"$tools/share/licenses/libcjson/LICENSE"
    printf '%s\n' 'Name: libcjson' 'Description: cJSON' 'Version: 1' "Cflags: -I$tools/include" \
        "Libs: -L$tools/lib -lcjson" >"$tools/lib/pkgconfig/libcjson.pc"
}

install_packages() {
    if [ -n "$missing" ] && can_use_apt; then
        install_with_apt
        find_missing_packages
    fi
    [ -n "$missing" ] || return 0
    # shellcheck disable=SC2086 # one word for each package
    [ -z "$missing_in_conda" ] || install_with_conda "$tools" $missing_in_conda
    pkg-config libcjson || ! command -v apt-get >/dev/null || download_cjson
    find_missing_packages
    [ -z "$missing" ] || fail "Install your system's equivalents of these Debian packages:$missing"
}

# cJSON comes last, so its file says that all is there.
install_bundle_tools() {
    [ ! -e "$tools/lib/pkgconfig/libcjson.pc" ] || return 0
    install_with_conda "$tools" "gcc_impl_$platform" "sysroot_$platform=$GLIBC" "$conda_clang" \
        "$conda_z3" xxhash expat pkg-config patchelf 'python>=3.9' 'pip>=22.3' xz
    if pkg-config libcjson; then
        copy_cjson "$(pkg-config --variable=includedir libcjson)" \
            "$(pkg-config --variable=libdir libcjson)"
    elif command -v apt-get >/dev/null; then
        download_cjson
    else
        fail "Install your system's equivalent of the Debian package libcjson-dev."
    fi
}

# Sets toolkit_headers to the folder of its headers.
has_toolkit() {
    nvcc=$(command -v nvcc) && nvcc=$(readlink -f "$nvcc")
    for root in "${CUDA_PATH-}" "${CUDA_HOME-}" "${nvcc%/bin/nvcc}" "${CONDA_PREFIX-}" \
        /usr/local/cuda* /opt/cuda /opt/nvidia/hpc_sdk/*/*/cuda /usr "$own_toolkit"; do
        for header in "$root"/include/cuda_runtime.h "$root"/targets/*/include/cuda_runtime.h; do
            [ -e "$header" ] && toolkit_headers=${header%/*} && return
        done
    done
    return 1
}

# The headers and nvcc, without the gigabytes of libraries that they depend on.
install_toolkit() {
    echo "There is no CUDA toolkit, and CUDA_PATH names none. Its headers and nvcc will do."
    install_with_conda "$own_toolkit" --no-deps cuda-version=13.0 \
        "cuda-cudart-dev_$platform" "cuda-cudart-static_$platform" "cuda-driver-dev_$platform" \
        "cuda-crt-dev_$platform" "cuda-cccl_$platform" "cuda-nvcc-dev_$platform" \
        "cuda-nvvm-dev_$platform" \
        cuda-crt-tools cuda-nvcc-tools cuda-nvcc-impl cuda-nvvm-tools cuda-nvvm-impl \
        libcublas-dev libcufft-dev libcurand-dev libcusolver-dev libcusparse-dev
}

# need_header HEADER CONDA
need_header() {
    echo "#include <$1>" |
        g++ -M -x c++ -isystem "$toolkit_headers" -idirafter "$own_toolkit/include" - >/dev/null 2>&1 ||
        install_with_conda "$own_toolkit" --no-deps "$2"
}

# NCCL and cuDNN are no part of the toolkit. The API table is held against their headers.
install_library_headers() {
    has_toolkit
    need_header nccl.h nccl
    need_header cudnn.h libcudnn-dev
}

# The tests only parse PyTorch's headers, so its small build for the CPU will do.
install_torch() {
    [ -e "$torch/include/ATen/ATen.h" ] || install_with_conda "$torch" --no-deps 'libtorch=2.5.1=cpu*'
}

apt_clang=22
case $action/$goal in
llvm-config/) find_llvm_config ;;
install/bundle) install_bundle_tools ;;
install/*)
    find_missing_packages
    install_packages
    case $goal in
    demo | test) has_toolkit || install_toolkit ;;
    esac
    [ "$goal" != test ] || install_torch
    [ "$goal" != test ] || install_library_headers
    ;;
*)
    find_missing_packages
    [ -n "$missing" ] || exit 0
    echo "Missing, by their Debian names:$missing" >&2
    [ "$goal" != build ] || echo "Install them, or run 'make demo', which does." >&2
    exit 1
    ;;
esac
