// Keeps Nettle out of the release executable. libarchive calls it only to
// decrypt a zip file for which it has a passphrase, and gputwin gives it none.

#include <cstdlib>

extern "C" {

#define GPUTWIN_NEVER_CALLED(name) \
  void name() { std::abort(); }

GPUTWIN_NEVER_CALLED(nettle_aes128_encrypt)
GPUTWIN_NEVER_CALLED(nettle_aes128_set_encrypt_key)
GPUTWIN_NEVER_CALLED(nettle_aes192_encrypt)
GPUTWIN_NEVER_CALLED(nettle_aes192_set_encrypt_key)
GPUTWIN_NEVER_CALLED(nettle_aes256_encrypt)
GPUTWIN_NEVER_CALLED(nettle_aes256_set_encrypt_key)
GPUTWIN_NEVER_CALLED(nettle_hmac_sha1_digest)
GPUTWIN_NEVER_CALLED(nettle_hmac_sha1_set_key)
GPUTWIN_NEVER_CALLED(nettle_hmac_sha1_update)
GPUTWIN_NEVER_CALLED(nettle_pbkdf2_hmac_sha1)

}  // extern "C"
