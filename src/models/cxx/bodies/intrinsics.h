// What a model that is written in C++ can use; docs/library-models.md says how to write one.
//
// A model is no template, since clang would have to instantiate it for the user's types in a second
// parse. It takes whatever depends on those types as an `any`, which has its type at each call.
// The functions here have no bodies: the C files of the folder above perform them.
#pragma once
#pragma clang system_header

namespace __cudalint {

// An argument, an object or a value, of any type. It is "void" if the call has no such argument.
struct any {
    // Whether it is of one of these kinds ("void integer real pointer array record function"), or
    // its class or a base has one of these names.
    bool is(const char *patterns);
    bool is_movable();
    bool has_destructor();
    long size();
    any &inner();                         // the type of a pointer's or an array's elements
    long length();                        // of an array
    bool is_functor();                    // a lambda, or a user's class with a call operator
    bool is_for_device();                 // that operator
    bool has_alias(const char *patterns); // a user's class declares such a member type

    template <class Scalar> Scalar as();
    template <class Model> Model &view(); // its bytes, as the struct that models its class
    void *address();
    any &pointer();              // to it, or to an array's first element
    any &at(void *address);      // an object of the same type there
    any &operator[](long index); // an iterator's element
    // The object at an offset in it, whose type is one of its class's template arguments.
    any &part(int argument, long offset = 0);

    template <class... Any> any &operator()(Any &...arguments);
    void construct(any &arguments);
    void destroy();
    any &some(); // a new object of its type, with unknown contents
    any &keep(); // a copy on the heap, which the library owns
    // `new` and `delete` of its type. With `is_global` they are `::new` and `::delete`.
    any &create(bool is_global, any &arguments);
    void erase(bool is_global);
};

any &result(); // the record that the library's function returns
any &number(long value);
template <class Model> Model *allocate();            // on the heap, and never released
template <class Scalar> bool is_known(Scalar value); // a constant
bool is_followed(void *pointer); // into one known object, which no unseen code can reach
void escape(void *pointer);      // unseen code may hold it, and all that it reaches
void expose(void *pointer);      // and may have changed all of that

// A model's last `any` is a pack of operands. A position that is negative counts from the end.
long count(any &pack);
any &pick(long position, any &pack);
any &rest(long position, any &pack); // from there on
// The template arguments of a class, or of the library's function, as a pack of types and numbers.
any &template_arguments(any &object);
any &template_arguments();
// Searches a pack's library classes and their template arguments, passing over some matches.
any &find_type(const char *patterns, long skipped, any &pack);

// A list of integers is one `long`, and 0 is the empty one. Any other number stands for a list of
// unknown length (-1), whose items are unknown, are not negative, and are the same each time.
template <class... Long> long join(long list, Long... items);
long integers(any &pack);
long item(long list, long index);
long length(long list);
long unknown();

constexpr any &nothing() { return *(any *)0; } // void
// Returned to leave the call to a model in C, or else to treat it as not modelled.
constexpr any &decline() { return *(any *)-1; }

// These run the models of the same names.
namespace std {
long distance(any &first, any &last);
long size(any &container);
void *data(any &container);
long strlen(any &text);
} // namespace std

} // namespace __cudalint
