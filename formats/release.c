/* Only in the shared library. Naming this symbol makes the loader insist on the same release of
 * libtamis. */
extern const char tamis_private_release[];

__attribute__((used, retain)) static const char *const release = tamis_private_release;
