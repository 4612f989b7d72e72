#!/usr/bin/env bash
# Makes the sandbox's Python environment in a folder, unless it is there with the pinned versions.
set -euo pipefail
folder=${1:?name the folder}
pins=$(dirname "$0")/requirements.txt
if cmp --silent "$pins" "$folder/requirements.txt" && [[ -x $folder/bin/python ]]; then exit; fi

echo "Installing the sandbox's Python packages into $folder" >&2
umask 022
# The system's own Python, since a sandbox sees no other.
/usr/bin/python3 -m venv --clear "$folder"
"$folder/bin/pip" install --quiet --disable-pip-version-check --only-binary :all: --no-deps --requirement "$pins"
# The list of fonts takes seconds to make, so each kernel starts with a copy.
HOME=$folder MPLCONFIGDIR=$folder/matplotlib "$folder/bin/python" -c 'import matplotlib.font_manager'
cp "$pins" "$folder/requirements.txt"
