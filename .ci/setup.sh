# What ./dev installs. Each function does nothing if its part is already there.

llvm_tools=/usr/lib/llvm-22/bin
tool_cache=${XDG_CACHE_HOME:-$HOME/.cache}/gort
go_release=1.26.3

build_packages=(cmake ninja-build g++ python3 clang-22 lld-22 llvm-22-dev libzstd-dev zlib1g-dev libboost1.81-dev
  libboost-context1.81-dev libboost-fiber1.81-dev libgtest-dev llvm-22-tools)
test_packages=(python3-psutil libclang-rt-22-dev iproute2 gdb pkg-config file patch curl openssl)
lint_packages=(clang-format-22 clang-tidy-22 git)

say() {
  echo "dev: $*" >&2
}

install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    [[ -f $build/build.ninja ]] || say "this is not Debian, so install what these packages hold yourself: $*"
    return
  fi
  local installed missing=() sudo=()
  installed=$(dpkg-query -W -f='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package; do
    [[ $installed$'\n' == *"installed $package"$'\n'* && $installed$'\n' != *"-installed $package"$'\n'* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  say "installing ${missing[*]}"
  "${sudo[@]}" apt-get update -qq >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

holds_go() {
  grep -qs "^go${go_release%.*}\b" "$1/VERSION"
}

# Prints the folder of a Go 1.26.
provide_go() {
  local ours=$tool_cache/go/go on_path=''
  command -v go >/dev/null && on_path=$(GOTOOLCHAIN=local go env GOROOT)
  for candidate in "${GOROOT:-}" "$ours" "$on_path"; do
    if holds_go "$candidate"; then
      echo "$candidate"
      return
    fi
  done
  say "installing Go $go_release in $ours"
  if command -v micromamba >/dev/null; then
    micromamba create -y -q -p "$tool_cache/go" -c conda-forge "go-nocgo=$go_release" >&2 || exit
  else
    download_go "$ours" || exit
  fi
  echo "$ours"
}

download_go() {
  local url=https://dl.google.com/go/go$go_release.linux-amd64.tar.gz scratch checksum
  install_packages curl ca-certificates &&
    mkdir -p "$(dirname "$1")" &&
    scratch=$(mktemp -d "$1.XXXXXX") &&
    checksum=$(curl -fsSL "$url.sha256") &&
    curl -fSL -o "$scratch/go.tar.gz" "$url" &&
    sha256sum --quiet --check <<<"$checksum  $scratch/go.tar.gz" >&2 &&
    tar -C "$scratch" -xzf "$scratch/go.tar.gz" &&
    mv -T "$scratch/go" "$1" &&
    rm -r "$scratch"
}

# Prints a folder that holds ruff and mypy. Debian 12 has no ruff.
provide_python_linters() {
  local folder=$tool_cache/python-lint versions=(ruff==0.16.9 mypy==2.3.0)
  if [[ ! -x $folder/bin/ruff || ! -x $folder/bin/mypy ]]; then
    say "installing ruff and mypy in $folder"
    if command -v micromamba >/dev/null; then
      micromamba create -y -q -p "$folder" -c conda-forge "${versions[@]}" >&2 || exit
    else
      install_packages python3-venv
      { python3 -m venv "$folder" && "$folder/bin/pip" install -q "${versions[@]}"; } >&2 || exit
    fi
  fi
  echo "$folder/bin"
}
