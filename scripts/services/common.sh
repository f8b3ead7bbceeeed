# What the service scripts share. They source it.

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
cache=${LONGHAUL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/longhaul}

die() {
  echo "$(basename "$0"): $*" >&2
  exit 1
}

# download REPOSITORY REVISION FILE TARGET, from Hugging Face.
download() {
  # Renamed once it is whole, so that a broken download is not taken for an installed model.
  curl --fail --silent --show-error --location --retry 3 --output "$4.$$" \
    "${HF_ENDPOINT:-https://huggingface.co}/$1/resolve/$2/$3"
  mv "$4.$$" "$4"
}

# Runs uv, which makes a venv several times as fast as pip does. Installs it on first use.
run_uv() {
  local version=0.14.0 draft
  local program=$cache/uv-$version
  if [[ ! -x $program ]]; then
    mkdir -p "$cache"
    draft=$(mktemp -d "$program.XXXXXX")
    python3 -m pip install --quiet --disable-pip-version-check --root-user-action ignore --only-binary :all: \
      --no-compile --target "$draft" "uv==$version" >&2
    mv "$draft/bin/uv" "$program"
    rm -rf "$draft"
  fi
  # uv reads none of pip's settings, so it is given pip's index and the system's certificates.
  local index=${UV_DEFAULT_INDEX:-${PIP_INDEX_URL:-$(python3 -m pip config get global.index-url 2>/dev/null || true)}}
  env ${index:+"UV_DEFAULT_INDEX=$index"} UV_CACHE_DIR="$cache/uv-cache" \
    "$program" --quiet --no-config --system-certs --no-python-downloads "$@" >&2
}

# make_venv FOLDER PIP_ARGUMENT... A subshell, so that its trap leaves the caller's alone.
make_venv() (
  python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || die "Python 3.11 or later is needed, as python3"
  # Built aside and linked into place, so that neither a crash nor a second caller leaves half of one.
  mkdir -p "$(dirname "$1")"
  draft=$(mktemp -d "$1.XXXXXX")
  trap 'rm -rf "$draft"' EXIT
  python3 -m venv --without-pip "$draft" >&2
  wheels=(--only-binary :all: --no-binary autograd-gamma)
  # Neither way compiles the packages. Python compiles the few modules that are imported.
  if [[ " ${*:2} " == *" --ignore-requires-python "* ]]; then
    # uv has no such option.
    python3 -m pip --python "$draft/bin/python" install --quiet --disable-pip-version-check --no-compile \
      "${wheels[@]}" "${@:2}" >&2
  else
    run_uv pip install --python "$draft/bin/python" "${wheels[@]}" "${@:2}"
  fi
  ln -sfn "$(basename "$draft")" "$1"
  trap - EXIT
)
