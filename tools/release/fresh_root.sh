#!/usr/bin/env bash
# Runs the README's two commands on a clone of HEAD, in a new Debian root that has micromamba and no
# compiler. It needs root and debootstrap, and takes about half an hour on two cores.
#
#   tools/release/fresh_root.sh FOLDER SUITE user    an unprivileged user, and no working apt
#   tools/release/fresh_root.sh FOLDER SUITE root    root, with apt
#   tools/release/fresh_root.sh FOLDER bookworm ci   .ci/run in place of the two commands
#
# SUITE is a Debian release, such as bookworm or trixie. The root stays in FOLDER, and a second run
# there tries the new HEAD with the caches of the first.
set -euo pipefail

if (($# != 3)) || [[ ! $3 =~ ^(user|root|ci)$ ]]; then
  echo "usage: tools/release/fresh_root.sh FOLDER SUITE user|root|ci" >&2
  exit 2
fi
checkout=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../..
root=$(realpath -m "$1") suite=$2 user=${3/ci/root}

if [[ ! -e $root/commands ]]; then
  mkdir -m 755 "$root"
  debootstrap --variant=minbase "$suite" "$root" >/dev/null
  # An installed Debian has the security updates too. LLVM 22 is among them.
  sed -i -E 'p; s|/debian (\w+)|/debian-security \1-security|' "$root/etc/apt/sources.list"
  install -D -t "$root/usr/local/bin" "$(type -p micromamba)"
  # The root reaches the mirrors as this machine does.
  apt-config dump Acquire >"$root/etc/apt/apt.conf.d/50acquire"
  install -D -m 644 -t "$root/etc" /etc/{hosts,resolv.conf}
  install -D -m 644 -t "$root/etc/ssl/certs" /etc/ssl/certs/ca-certificates.crt
  [[ ! -d /usr/local/share/ca-certificates ]] || cp -r /usr/local/share/ca-certificates "$root/usr/local/share"
  chroot "$root" useradd --create-home user
  [[ $user == root ]] || rm "$root"/usr/bin/apt*
fi
rm -rf "$root/home/user/gputwin"
git clone --quiet --no-hardlinks "$checkout" "$root/home/user/gputwin"
chroot "$root" chown -R "$user:" /home/user

# With no GPU, offload_arch gives the status 1, so it is run on a simulated machine too.
cat >"$root/commands" <<'END'
cd /home/user/gputwin
time ./bazelw run //tools:offload_arch || (($? == 1))
[[ $(./bazelw run //tools:offload_arch -- --machine=h100) == sm_90 ]]
time ./bazelw test //... --keep_going
END
if [[ $3 == ci ]]; then
  echo 'cd /home/user/gputwin; .ci/run' >"$root/commands"
  rm -rf "$root/home/user/shared"
  cp -rH "$checkout/../shared" "$root/home/user"
fi
# A chroot would forbid the namespaces that the tests make, so the folder becomes the real root.
# shellcheck disable=SC2016 # The inner shell expands these.
unshare --mount --pid --fork bash -ec '
  mount --bind "$1" "$1"
  cd "$1"
  mount -t proc proc proc
  mount --rbind /sys sys
  mount --rbind /dev dev
  mkdir -p old
  pivot_root . old
  umount --lazy /old
  env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin /usr/sbin/runuser -u "$2" -- bash -e /commands
  exit' bash "$root" "$user"
