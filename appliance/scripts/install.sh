#!/usr/bin/env bash
# Installs each named program if it is missing: go, node, ollama, sandbox, chromium, office, slapd, postgres, rsyslog, scim_tester, radicale, debootstrap or peers.
# Go, Node and Ollama go into $DESKHAND_CACHE, from conda-forge where there is a client for it and from their makers otherwise.
# So do Python's packages. The rest are the system's packages.
set -euo pipefail
cache=${DESKHAND_CACHE:?run this through make}
sandboxes=$(dirname "$0")/../../sandboxes
arm=$([[ $(uname -m) == aarch64 ]] && echo arm64 || true)

# into FOLDER CONDA_PACKAGE TARBALL_URL TAR_OPTION...
into() {
  local folder=$cache/$1 package=$2 url=$3 conda
  shift 3
  echo "Installing ${folder##*/} into $folder" >&2
  rm -rf "$folder"
  mkdir -p "$cache"
  if conda=$(command -v micromamba || command -v mamba || command -v conda); then
    "$conda" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$package" >&2
  else
    mkdir "$folder"
    curl --fail --location --progress-bar "$url" | tar --extract --directory "$folder" "$@"
  fi
}

install_go() {
  # Any Go since 1.21 fetches the toolchain that the Makefile names.
  [[ $(GOTOOLCHAIN=local go version 2>/dev/null) =~ go1\.(2[1-9]|[3-9][0-9]) ]] ||
    into go go-nocgo "https://go.dev/dl/$GOTOOLCHAIN.linux-${arm:-amd64}.tar.gz" --gzip --strip-components=1
}

install_node() {
  node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(a > 22 || (a == 22 && b >= 13) || (a == 20 && b >= 19) ? 0 : 1)' 2>/dev/null ||
    into node nodejs=22 "https://nodejs.org/dist/v22.20.0/node-v22.20.0-linux-${arm:-x64}.tar.gz" --gzip --strip-components=1
}

install_ollama() {
  # 0.24 is the version that converts safetensors on any machine.
  local build=cpu
  if command -v nvidia-smi >/dev/null; then build=cuda; fi
  command -v ollama >/dev/null || [[ -x $cache/ollama/bin/ollama ]] ||
    into ollama "ollama=0.24.0=$build*" "https://ollama.com/download/ollama-linux-${arm:-amd64}.tar.zst?version=0.24.0" --zstd
}

# packages NAME... installs those of Debian's packages that are missing.
packages() {
  local root=() missing=() name
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt. Make sure that it has what Debian calls: $*" >&2
    return
  fi
  for name; do
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$name" 2>/dev/null) == installed ]] || missing+=("$name")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  if ((EUID != 0)); then root=(sudo); fi
  "${root[@]}" apt-get update -qq
  "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

install_chromium() {
  if command -v chromium || command -v chromium-browser || command -v google-chrome; then return; fi >/dev/null
  packages chromium
}

install_sandbox() {
  local programs
  mapfile -t programs <"$sandboxes/container/packages.txt"
  packages bubblewrap "${programs[@]}"
  "$sandboxes/python/install.sh" "$cache/python"
}

install_office() {
  local programs
  mapfile -t programs <"$sandboxes/container/office.txt"
  packages "${programs[@]}"
}

# Debian's slapd is unpacked into the cache: installing it would make a directory and start a service.
install_slapd() {
  [[ ! -x $cache/slapd/usr/sbin/slapd ]] || return 0
  packages ldap-utils libltdl7 libwrap0 # the libraries that it needs
  mkdir -p "$cache/slapd"
  (cd "$cache/slapd" && apt-get download -qq slapd && dpkg-deb --extract slapd_*.deb . && rm slapd_*.deb)
}

# So is rsyslog, with its TLS driver.
install_rsyslog() {
  [[ ! -x $cache/rsyslog/usr/sbin/rsyslogd ]] || return 0
  packages libestr0 libfastjson4
  mkdir -p "$cache/rsyslog"
  (cd "$cache/rsyslog" && apt-get download -qq rsyslog rsyslog-gnutls && for deb in *.deb; do dpkg-deb --extract "$deb" . && rm "$deb"; done)
}

# While the setting is there, Debian's package makes no cluster, and so starts no server.
install_postgres() {
  local root=() setting=/etc/postgresql-common/createcluster.d/deskhand.conf
  if command -v initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb'; then return; fi >/dev/null
  if ((EUID != 0)); then root=(sudo); fi
  echo 'create_main_cluster = false' | "${root[@]}" install -D --mode 644 /dev/stdin "$setting"
  packages postgresql
  "${root[@]}" rm "$setting"
}

# venv FOLDER REQUIREMENTS
venv() {
  [[ -x $cache/$1/bin/pip ]] || python3 -m venv "$cache/$1"
  "$cache/$1/bin/pip" install --quiet --disable-pip-version-check --requirement "$(dirname "$0")/$2"
}

install_scim_tester() { venv scim-tester ../e2e/scim-tester.txt; }

install_radicale() { venv radicale ../../app/connectors/caldav/caldavtest/requirements.txt; }

install_debootstrap() { packages debootstrap; }

install_peers() {
  local peers
  peers=$(dirname "$0")/../bench/peers
  go build -C "$peers" -o "$cache/peers/dbos" ./dbos
  python3 -m venv "$cache/peers/python"
  "$cache/peers/python/bin/pip" install --quiet --requirement "$peers/requirements.txt"
}

for program; do "install_$program"; done
