# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing on Debian or Ubuntu, and names it elsewhere.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin

say() { echo "quadink: $*" >&2; }

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

is_debian() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

refresh_package_lists() {
  [[ -n ${lists_are_fresh:-} ]] || as_root apt-get update -qq >&2
  lists_are_fresh=1
}

# need_packages PACKAGE...
need_packages() {
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing ${missing[*]}"
  refresh_package_lists
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Debian's own rustc is too old, so Rust comes from rustup.
need_rust() {
  command -v cargo >/dev/null && return
  if ! is_debian; then
    say "Rust is needed: see https://rustup.rs"
    exit 1
  fi
  need_packages curl ca-certificates
  say "installing Rust with rustup, into ${CARGO_HOME:-$HOME/.cargo}"
  curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path >&2
}

# Debian's libshaderc_combined.a lacks glslang and SPIRV-Tools, so the three are merged into the archive $1.
# They are unpacked, not installed: the shaderc crate would find an installed libshaderc-dev and fail to link.
merge_shaderc() (
  cd "$(mktemp -d)" || return
  trap 'rm -rf "$PWD"' EXIT
  apt-get download -qq libshaderc-dev glslang-dev spirv-tools 2>/dev/null || return
  apt-get download -qq spirv-tools-dev 2>/dev/null || true # newer releases keep the archives here
  for deb in *.deb; do dpkg -x "$deb" .; done
  { echo "create merged.a"; find usr -name '*.a' -printf 'addlib %p\n'; echo save; echo end; } | ar -M || return
  echo 'extern "C" void *shaderc_compiler_initialize(); int main() { return !shaderc_compiler_initialize(); }' |
    c++ -x c++ - -x none merged.a -pthread -o probe || return
  mkdir -p "$(dirname "$1")" && mv merged.a "$1"
)

# Points every cargo command in this checkout at a ready-made shaderc, which saves ten minutes of compiling C++.
need_shaderc() {
  local archive=$root/.cargo/shaderc/libshaderc_combined.a config=$root/.cargo/config.toml
  [[ -n ${SHADERC_LIB_DIR:-}${VULKAN_SDK:-} || -f $archive ]] && return
  say "unpacking libshaderc-dev, glslang-dev and spirv-tools into .cargo/shaderc"
  if merge_shaderc "$archive" || { refresh_package_lists && merge_shaderc "$archive"; }; then
    grep -qs SHADERC_LIB_DIR "$config" ||
      echo '[env.SHADERC_LIB_DIR]'$'\n''value = ".cargo/shaderc"'$'\n''relative = true' >>"$config"
    # shaderc-sys does not notice that the variable changed.
    (cd "$root" && cargo clean -q -p shaderc-sys && cargo clean -q --release -p shaderc-sys)
  else
    say "this release has no usable shaderc package, so the first build compiles it, which takes about ten minutes"
    need_packages cmake make git python3
  fi
}

# set_up "WHAT OTHER SYSTEMS NEED" DEBIAN_PACKAGE...
set_up() {
  local needs=$1
  shift
  need_rust
  if ! is_debian; then
    say "this is not Debian or Ubuntu, so nothing is installed for you. Needed: $needs"
    return
  fi
  # The window loads its X11 and Wayland libraries at run time.
  need_packages g++ binutils libvulkan1 libfontconfig1 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 \
    libwayland-client0 "$@"
  compgen -G '/usr/share/vulkan/icd.d/*.json' >/dev/null || need_packages mesa-vulkan-drivers
  need_shaderc
}
