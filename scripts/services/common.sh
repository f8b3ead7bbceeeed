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

# make_venv FOLDER PIP_ARGUMENT... A subshell, so that its trap leaves the caller's alone.
make_venv() (
  python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || die "Python 3.11 or later is needed, as python3"
  # Built aside and linked into place, so that neither a crash nor a second caller leaves half of one.
  mkdir -p "$(dirname "$1")"
  draft=$(mktemp -d "$1.XXXXXX")
  trap 'rm -rf "$draft"' EXIT
  python3 -m venv "$draft" >&2
  "$draft/bin/python" -m pip install --quiet --disable-pip-version-check --only-binary :all: --no-binary autograd-gamma "${@:2}" >&2
  ln -sfn "$(basename "$draft")" "$1"
  trap - EXIT
)
