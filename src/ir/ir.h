// The intermediate representation: what front ends write and the engine runs.
//
// It is a typed tree with structured control flow, a little lower than C.
//  - Every value is a scalar. An lvalue is an expression of pointer type that gives the address,
//    and reading it is an explicit IR_LOAD. References are pointers.
//  - Records and arrays live only in memory. A function that returns one gets the address to build
//    it at (IrFunction.result). A by-value record argument is built by the caller in a temporary,
//    whose address is passed and which the caller destroys. IR_COPY copies bytes.
//  - Constructors, destructors and conversions are explicit calls. A lambda is a record of its
//    captures and a method.
//  - Nodes are a tree, never shared. All of it lives in the unit's arena.
//
// A run of several files keeps the IR as bytes. A new member that holds a pointer needs a line in
// link/codec.c; any other is carried as it is.
#pragma once

#include "base/coverage.h"
#include "base/finding.h"
#include "base/job.h"
#include "base/map.h"

typedef struct IrType IrType;
typedef struct IrNode IrNode;
typedef struct IrFunction IrFunction;
typedef struct IrUnit IrUnit;

typedef VECTOR(IrNode *) IrNodes;
typedef VECTOR(IrFunction *) IrFunctions;

// The same in every unit that means the same function, variable, record or field. It is 0 for what
// other units cannot name, and in a job that is not linked.
typedef uint64_t LinkName;

// Where memory lives.
typedef enum {
    SPACE_UNKNOWN,
    SPACE_STACK, // the host's; in device code, an automatic variable is SPACE_LOCAL instead
    SPACE_HEAP,
    SPACE_STATIC, // host globals and string literals
    SPACE_PINNED,
    SPACE_MANAGED,
    SPACE_DEVICE,
    SPACE_CONSTANT,
    SPACE_SHARED,
    SPACE_LOCAL,
} Space;

typedef enum {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_INTEGER, // enumerations too
    TYPE_FLOAT,
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_RECORD,
    TYPE_FUNCTION,
} IrTypeKind;

typedef struct {
    const char *name; // a capture has its variable's name, or "this"; a base class has ""
    IrType *type;
    int64_t offset; // bytes
    Location location;
    LinkName link_name;
    bool is_base, is_virtual, is_reference, is_mutable;
} IrField;

// A template argument: a type, or else an integer.
typedef struct {
    IrType *type;
    int64_t value;
} IrTemplateArgument;

typedef VECTOR(IrTemplateArgument) IrTemplateArguments;

// One dimension of a Fortran array.
typedef struct {
    int64_t lower, extent;
} IrBounds;

// Types carry no typedefs or qualifiers. Compare them with ir_same_type.
struct IrType {
    IrTypeKind kind;
    const char *spelling; // as a message shows it: "Array<double>", "real(8)"
    // For a record or an enumeration: the qualified name with no template arguments or inline
    // namespaces, such as "std::vector" or "cudaError". Otherwise "".
    const char *name;
    LinkName link_name;
    int64_t size, alignment; // bytes; size is 0 if the type is incomplete
    bool is_signed;
    IrType *element;   // of a pointer or an array
    bool const_target; // a pointer to const
    bool volatile_target;
    Space target_space; // where a Fortran attribute says that a pointer points, or SPACE_UNKNOWN
    int64_t count;      // of an array; 0 if unknown
    VECTOR(IrBounds) shape; // of a Fortran array, which is one run of elements
    // Bases first, then members in order. Bit-fields are left out. A library's record lists its
    // fields only if it is plain data (dim3, float4, std::pair, std::array, cudaResourceDesc).
    VECTOR(IrField *) fields;
    IrTemplateArguments template_arguments;
    bool is_union, is_closure, is_library;
    bool is_polymorphic; // has virtual functions or virtual bases
    IrType *pointer;     // remembered by ir_pointer_to
    // Read these through ir_methods, which asks the front end the first time.
    IrFunctions methods;
    bool methods_known;
    Strings aliases;                 // the member types of a user's record and its bases, by name
    bool has_unlisted_constructors;  // templates
    bool has_unlisted_call_operator; // a template that only library bodies would instantiate
    void *source;                    // the front end's own
};

typedef struct {
    const char *name; // "" for a temporary
    IrType *type;
    Location location;
    // SPACE_STACK for any automatic variable, which is what `slot` numbers. The rest have static
    // storage and no IR_DECLARE, wherever they are written: SPACE_STATIC, SPACE_MANAGED,
    // SPACE_DEVICE, SPACE_CONSTANT or SPACE_SHARED.
    Space space;
    int slot;            // with static storage, its number among those of its name; or 0
    bool is_const;       // never changes after `initializer`
    bool is_extern;      // defined in another file; in shared memory, sized by the launch
    bool is_internal;    // other files cannot name it
    bool is_announced;   // it is declared apart from its definition, as for other files
    bool is_foreign;     // it was read from another file of the program
    bool is_volatile;    // it, its elements or what it points to
    bool is_reference;   // a pointer that the source wrote as a reference
    bool is_rvalue;      // and wrote with &&
    bool is_restrict;    // a __restrict__ pointer
    bool by_value;       // a parameter that points to the caller's copy of a by-value record
    bool address_taken;  // set by ir_body: something other than a load or store uses its address
    IrNode *initializer; // static storage: statements that set it, over zeroed memory; or NULL
    LinkName link_name;
} IrVariable;

typedef VECTOR(IrVariable *) IrVariables;

typedef enum {
    ROLE_FUNCTION,
    ROLE_CONSTRUCTOR,
    ROLE_DESTRUCTOR,
    ROLE_CALL_OPERATOR,
} IrRole;

// A loop whose iterations are the blocks along one axis: `variable = first + step * index`.
typedef struct {
    const char *variable; // NULL if no loop runs along that axis
    int64_t first, step;  // step is 0 unless both are constants
} IrLoop;

struct IrFunction {
    // Qualified, with no template arguments or inline namespaces: "cudaMalloc",
    // "std::vector::operator[]", "dim3::dim3", "std::vector::~vector", "operator new[]".
    const char *name;
    Location location;
    LinkName link_name;
    const Job *foreign;      // the other file of the program that it was read from, or NULL
    const char *description; // for messages, if the source has no name for it: "this statement"
    const char *row; // a library function's row in the API table, where that is not its name
    IrLoop *loops; // by axis, in a kernel that the compiler makes from loops and configures itself
    IrRole role;
    IrType *owner;       // the record that a method belongs to, static or not
    IrType *return_type; // as declared; a reference is a pointer
    // An IR_CALL passes `result` (if any), then `self` (if any), then the parameters.
    IrVariable *result; // points to where a returned record is built
    IrVariable *self;
    IrVariables parameters;
    IrTemplateArguments template_arguments;
    bool is_library; // from a system header or built in: modelled by name, and never given a body
    bool is_model;   // our own C++, which stands in for a library function's body, or an intrinsic
    bool is_kernel, on_host, on_device;
    bool is_main, is_noreturn, is_virtual, returns_reference;
    bool is_internal;    // other files cannot call it
    bool is_inline;      // or a template's instance, so that several files may define it
    bool is_imported;    // from a Fortran module in another file, which is checked by itself
    int64_t max_threads; // __launch_bounds__, or 0
    // From __block_size__ and __cluster_dims__, by axis; 0 if there is none, or it is not known.
    int64_t block[3], cluster[3];
    bool has_block_size;
    bool is_weak;            // the build may use another definition in its place
    IrFunctions overrides;   // the virtual methods that it overrides, at any depth
    IrFunction *device_twin; // the body that the device compiler sees, where that is another one
    IrVariables locals;      // every automatic variable, parameters too, by slot
    // Read through ir_body, which asks the front end the first time.
    IrNode *body;
    bool body_known;
    void *source; // the front end's own
};

// Operands are listed in order, and evaluated in that order.
typedef enum {
    // Expressions
    IR_INTEGER,  // `integer`; also booleans and null pointers
    IR_REAL,     // `real`
    IR_STRING,   // the address of `text`
    IR_SIZEOF,   // `integer`, the size of `measured`. Never folded into a larger constant.
    IR_VARIABLE, // the address of `variable`
    IR_FUNCTION, // the address of `function`
    IR_BUILTIN,  // `builtin`, counting from 0
    IR_FIELD,    // (record address): the address of `field`; a base class is a field too
    IR_INDEX,    // (pointer, index): the address of that element, scaled by this node's pointee
    IR_LOAD,     // (address)
    IR_STORE,    // (value, address): gives the value
    // (value, address): `*address operation= value`, computed in the value's type, or scaled if
    // the target is a pointer. Gives the new value, or the old one if `yields_old`.
    IR_UPDATE,
    IR_COPY,     // (source address, target address): copies a `measured`
    IR_ZERO,     // (address): zeroes a `measured`
    IR_UNARY,    // (operand) with `operation`
    IR_BINARY,   // (left, right) with `operation`; pointers subtract in bytes
    IR_CONVERT,  // (operand) to this node's type; to void for a cast that discards on purpose
    IR_AND,      // (left, right), short-circuit
    IR_OR,       // (left, right), short-circuit
    IR_SELECT,   // (condition, then, else)
    IR_SEQUENCE, // (any nodes, statements too): gives the last one's value; opens no scope
    // (callee address, arguments...), with default arguments filled in. `is_virtual` dispatches on
    // the object. A call that builds a record has type void.
    IR_CALL,
    // (kernel address, grid address, block address, shared bytes, stream, arguments...). Grid and
    // block are three 32-bit integers each.
    IR_LAUNCH,
    IR_OPAQUE, // (operands): gives an unknown value, and may change what its pointers reach

    // Statements. An expression in a statement's place drops its value.
    IR_SCOPE,   // (statements): at any exit, runs its IR_DEFERs backwards and ends its variables
    IR_DECLARE, // begins `variable`, unset, in the nearest scope; (bytes) if its size varies
    IR_DEFER,   // (statement): run when the nearest scope ends; destructors
    IR_IF,      // (condition, then, else); else may be NULL
    IR_LOOP,    // (condition, body, step), each may be NULL; `body_first` for do-while
    IR_SWITCH,  // (value, scope); the scope's own statements include the IR_CASEs
    IR_CASE,    // (lowest, highest) as IR_INTEGERs, or () for the default
    IR_TRY,     // (block, handlers...); a handler's parameter is not declared, and so is unknown
    IR_BREAK,
    IR_CONTINUE,
    IR_RETURN, // (value), or ()
    IR_LABEL,  // named `text`, and directly in a scope; `is_loop_head` if a later goto names it
    IR_GOTO,   // to the label `text`
    IR_ASSERT, // (condition): the path ends if it is false
    IR_STOP,   // the path ends: throw, stop
    // (address): the object there now has the dynamic type `measured`. Every constructor of a
    // polymorphic class does this after constructing its bases.
    IR_SET_TYPE,
} IrKind;

typedef enum {
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_NEGATE,
    OP_NOT,
    OP_COMPLEMENT,
} IrOperation;

// Add 1 for y and 2 for z.
typedef enum {
    BUILTIN_THREAD_INDEX = 0,
    BUILTIN_BLOCK_INDEX = 3,
    BUILTIN_BLOCK_SIZE = 6,
    BUILTIN_GRID_SIZE = 9,
    BUILTIN_COUNT = 12,
} IrBuiltin;

// What inline assembly may do besides computing its outputs. Arithmetic, shuffles, matrix products
// and reads of special registers have no effects.
typedef enum {
    EFFECT_READS = 1 << 0, // memory, at an address that the IR does not show
    EFFECT_WRITES = 1 << 1,
    EFFECT_SHARED = 1 << 2, // the state spaces of those reads and writes
    EFFECT_GLOBAL = 1 << 3,
    EFFECT_GENERIC = 1 << 4, // either of the two
    EFFECT_BARRIER = 1 << 5, // of some threads; a plain one is a call of __syncthreads instead
    EFFECT_ORDERS = 1 << 6,  // a fence, an atomic, an acquire or release, a wait, or such a barrier
    EFFECT_UNKNOWN = 1 << 7, // an opcode that the front end does not know
} IrEffect;

typedef unsigned IrEffects;

struct IrNode {
    IrKind kind;
    IrOperation operation;
    IrType *type; // void for statements
    Location location;
    IrNodes operands;
    union {
        int64_t integer;
        double real;
        const char *text;
        IrVariable *variable;
        IrFunction *function;
        IrField *field;
        int builtin;
    };
    IrType *measured;
    IrEffects effects; // of an IR_OPAQUE whose `text` is inline assembly
    bool yields_old, is_virtual, body_first, is_loop_head;
    bool is_explicit;     // an IR_CONVERT that the source wrote
    bool counts_elements; // `count * sizeof` where the source wrote only the count
    bool in_model;        // set by ir_body: no finding may show it
    bool is_comma;        // an IR_SEQUENCE that the source wrote with the comma operator
    bool is_line; // an IR_INTEGER of 1 that stands for the number of a line, which is unknown
};

// Something that a front end saw and the IR cannot show, for a rule to word.
typedef struct {
    const char *kind;    // which rule reads it, such as "removed-api"
    const char *subject; // what it is about, such as "cudaThreadSynchronize"
    const char *detail;  // more about it, or NULL
    Location location;
    Location related; // a second place, or none
} IrRemark;

typedef enum {
    STATUS_ANALYZED,
    STATUS_PARTIAL, // errors hid some of the code
    STATUS_FAILED,
} FileStatus;

// A source file that the unit was read from.
typedef struct {
    const char *path; // the pointer that its locations hold
    Bytes text;
} IrSource;

typedef VECTOR(IrSource) IrSources;
typedef VECTOR(Location) Locations;

// A model in C++, with the patterns of the classes or namespaces and the members that it is for.
typedef struct {
    const char *scopes, *members;
    IrFunction *function;
} IrModel;

typedef VECTOR(IrModel) IrModels;

// An expression or a macro's use that is written as a statement.
typedef struct {
    Location span, block;
    Location end;        // just after its semicolon, with only a file and an offset; or none
    const char *wrapper; // NAME, if it is written `NAME(argument)`
    Location argument;
    bool is_bare; // the body of an `if`, a loop or a pragma, with no braces; `block` is then itself
} IrStatement;

typedef VECTOR(IrStatement) IrStatements;

// What the preprocessor has to do with a span of text. A new member needs a line in link/trace.c.
typedef struct {
    Map words; // its identifiers, and those of the macros that it uses at any depth
    uint64_t words_digest;
    Location macro;          // if it is a use of a user's macro, the definition
    Location branch;         // the innermost branch of an #if that holds it, or none
    uint32_t next_directive; // the offset of the first after its start, or UINT32_MAX
    bool uses_varying_macro; // one that is defined differently elsewhere or in another build
    bool has_bare_comma;     // which would split it, as the argument of a macro
    bool has_percent;        // in it or in its macros
    bool may_decide_unseen;  // another build may compile it to other control flow or other calls
} IrWording;

// What the source's language means by the same IR, and how it spells things, for messages.
typedef struct {
    int first_index; // of threads, blocks, lanes and elements
    // Host code that names a device variable gets a shadow of it in host memory, and device code
    // that names a host constant gets its value.
    bool has_shadows;
    bool zeroes_statics;   // a static variable with no initializer is defined to start at zero
    bool has_allocatables; // a null pointer is an array or an argument that is not there
    const char *builtins[BUILTIN_COUNT];
    const char *block_barrier, *warp_barrier, *ballot, *launch_bounds;
} IrLanguage;

struct IrUnit {
    Arena *arena;
    const Job *job;
    const IrLanguage *language; // CUDA C++, unless the front end sets another
    FileStatus status;
    const char *reason;         // unless analyzed: the cause and the cure
    const char *missing_header; // as its #include names it, if that is the cause; or NULL
    int toolkit_version;        // 13000 for CUDA 13.0, or 0
    // The user's function definitions that deserve a look even if nothing calls them, in source
    // order. Other functions are reached through calls.
    IrFunctions functions;
    VECTOR(const IrNode *)
    startup;             // the code with calls that runs before `main`, if there may be one
    IrVariables statics; // the user's on the host: those that are used so far, or that name code
    VECTOR(IrRemark) remarks;
    Coverage coverage;     // the front end lists the kernels; gaps are added by ir_add_gap
    IrSources sources;     // the job's file, then the user's headers
    Strings system_inputs; // every other path that the result depends on, even by being absent
    // The lowering met a member of a user's template that only library code instantiates. Loading
    // again with the job's `library_bodies` will give its body.
    bool lacks_body;
    bool lacks_cuda; // for want of a flag, the file is in its form for a build without CUDA
    double precompile_seconds; // of the load's processor time, what went on filling the cache
    IrType *void_type, *bool_type, *char_type, *int_type, *unsigned_type, *long_type, *size_type;

    // A front end lowers on demand through these. Any may be NULL.
    void *front_end;
    IrNode *(*lower_body)(IrUnit *unit, IrFunction *function);
    void (*list_methods)(IrUnit *unit, IrType *type);
    IrStatements (*list_statements)(IrUnit *unit, const IrFunction *function);
    IrWording (*read_wording)(IrUnit *unit, Location span);
    // The model in C++ of a member of a library's class or namespace, or NULL.
    IrFunction *(*find_model)(IrUnit *unit, const char *scope, const char *member);
    // The functions of all the program's files, this one too, that have a key among their mentions
    // (analysis/members/mentions.h), with up to `most` from other files.
    IrFunctions (*find_mentions)(IrUnit *unit, const char *key, uint32_t most);
    IrModels (*list_models)(IrUnit *unit); // all that find_model may give; the first to fit counts
    Locations (*list_inactive)(IrUnit *unit); // text that only another build would compile
    IrFunction *(*find_definition)(IrUnit *unit, IrFunction *declared); // in other files, or NULL
    void (*note_text)(const IrUnit *unit, Location span); // the analysis looks at its text
    void (*close)(IrUnit *unit);
    Map known_gaps;
};

// Building

IrUnit *ir_unit(Arena *arena, const Job *job);
IrType *ir_type(IrUnit *unit, IrTypeKind kind, const char *spelling, int64_t size);
IrType *ir_pointer_to(IrUnit *unit, IrType *element);

// Adds an automatic variable to a function.
IrVariable *ir_local(IrUnit *unit, IrFunction *function, const char *name, IrType *type,
                     Location location);

IrNode *ir_node(IrUnit *unit, IrKind kind, IrType *type, Location location);
IrNode *ir_add(IrUnit *unit, IrNode *node, IrNode *operand); // returns `node`
IrNode *ir_integer(IrUnit *unit, IrType *type, int64_t value, Location location);
IrNode *ir_address(IrUnit *unit, IrVariable *variable, Location location);
IrNode *ir_field(IrUnit *unit, IrNode *record, IrField *field, Location location);
IrNode *ir_load(IrUnit *unit, IrNode *address, Location location);
IrNode *ir_store(IrUnit *unit, IrNode *address, IrNode *value, Location location);
IrNode *ir_binary(IrUnit *unit, IrOperation operation, IrType *type, IrNode *left, IrNode *right,
                  Location location);
IrNode *ir_convert(IrUnit *unit, IrNode *operand, IrType *type);
IrNode *ir_call(IrUnit *unit, IrFunction *function, Location location); // ir_add the arguments

// Records that something is not checked. A subject keeps one gap of each kind at each place.
void ir_add_gap(IrUnit *unit, Gap gap);

// Reading

// A function's body (an IR_SCOPE), or NULL if it has none here.
IrNode *ir_body(IrUnit *unit, IrFunction *function);

// What a call of the function runs: its definition in another file of the program, or else itself.
IrFunction *ir_definition(IrUnit *unit, IrFunction *function);
bool ir_same_function(const IrFunction *left, const IrFunction *right); // in any files

// A record's constructors (a copy of plain bytes has none), call operators, virtual methods and
// destructor, inherited call operators and virtual methods included. The destructor is there
// whenever destroying the record does anything, written or not; it destroys members and bases too.
// A file that is not linked also lists the inline methods that set a pointer member.
const IrFunctions *ir_methods(IrUnit *unit, IrType *type);
IrFunction *ir_method(IrUnit *unit, IrType *type, IrRole role); // the first in that role, or NULL

IrNode *ir_operand(const IrNode *node, size_t index); // NULL past the last
const IrNode *ir_without_conversions(const IrNode *node);
IrFunction *ir_callee(const IrNode *call); // of a call or a launch; NULL if it is indirect
bool ir_same_type(const IrType *left, const IrType *right);
bool ir_is_scalar(const IrType *type);
bool ir_is_capture(const IrNode *node); // an IR_STORE or IR_COPY into a closure's field

// Calls `visit` on a node and then on everything below it.
void ir_walk(const IrNode *node, void (*visit)(const IrNode *node, void *context), void *context);

// The source text of a span, or NULL if it is in no source of the unit.
const char *ir_source_text(const IrUnit *unit, Location location);

// All of that source. A result may rest only on the lines of the span; see link/trace.h.
const char *ir_file_text(const IrUnit *unit, Location location);
