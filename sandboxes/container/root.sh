#!/usr/bin/env bash
# Builds a root image in a new folder: Debian, the sandbox's programs, LibreOffice and the Python packages. Run it as root.
# DEBIAN_MIRROR and pip's own variables name other sources than the public ones.
set -euo pipefail
root=${1:?name a folder that does not exist yet}
here=$(dirname "$0")
[[ ! -e $root ]] || { echo "$root exists; remove it, or name another folder with ROOT=" >&2; exit 1; }

umask 022
debootstrap --variant=minbase bookworm "$root" ${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"}
inside() { bwrap --bind "$root" / --proc /proc --dev /dev --ro-bind "$here/../python" /mnt --ro-bind /etc/hosts /etc/hosts "$@"; }
mapfile -t programs < <(cat "$here/packages.txt" "$here/office.txt")
inside env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${programs[@]}" >/dev/null
inside apt-get clean
inside --ro-bind /etc/ssl/certs /etc/ssl/certs /mnt/install.sh /opt/python
echo "Built. Carry the folder to the site, and start Deskhand with DESKHAND_SANDBOX_ROOT naming it."
