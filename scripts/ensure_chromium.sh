#!/bin/sh
# Makes sure that the tests have a Chromium. Usage: ensure_chromium.sh PYTHON
set -eu
python="$1"

on_path() { command -v chromium || command -v chromium-browser || command -v google-chrome; }

if on_path >/dev/null; then
    exit 0
fi

if [ "$(id -u)" = 0 ]; then as_root=env; else as_root="sudo -n"; fi

# Ubuntu's package only points to a snap, so apt is used on Debian alone.
if grep -qs '^ID=debian' /etc/os-release && $as_root true 2>/dev/null; then
    echo "Installing Chromium for the browser tests"
    $as_root apt-get update -qq || true
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        chromium fonts-dejavu-core >/dev/null && exit 0
fi

if $as_root true 2>/dev/null; then
    "$python" -m playwright install --with-deps chromium
else
    "$python" -m playwright install chromium
fi
