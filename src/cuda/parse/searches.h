// A parse depends on the files that it did not find, as well as on those that it read.
#pragma once

#include "base/scan.h"
#include "cuda/parse/libclang.h"

// Adds the names that an #if or a #define may hand to __has_include or to #include, each after a
// '<' or a '"' as lexer_header_name gives it. `rest` follows the directive's name.
void searches_possible_headers(Arena *arena, Token directive, Lexer rest, Strings *headers);

// Every path where a new file would change the parse. It does not cover the precompiled headers,
// which have records of their own. `main` is the file that was parsed, or NULL for a layer's text.
Strings searches_made(Parser *parser, CXTranslationUnit parsed, const char *main);

// The operating system's folders of headers, which come after the job's.
#define INSTALLED_FOLDERS                                                                          \
    STRINGS("/usr/local/include", "/usr/include/x86_64-linux-gnu",                                 \
            "/usr/include/aarch64-linux-gnu", "/usr/include")
