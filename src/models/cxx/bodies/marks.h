// The macros that models are written with. They are undefined again before the user's code.
#pragma clang system_header

// The library's classes or namespaces that a struct models, or the members that a function does.
#define MODEL(names) __attribute__((annotate("cudalint:models:" names)))

// Every model is constexpr, since precompiling skips the bodies of other functions.
#if __cplusplus < 201402L
#define constexpr inline
#endif
