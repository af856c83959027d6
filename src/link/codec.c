// Describes each structure of the IR by its members that hold pointers.
#include "link/codec.h"

#include <string.h>

// A structure that has grown may hold a new pointer. If so, add it to the structure's function
// below: CODE_TEXT, CODE_TYPE and so on to carry it, or LEAVE_OUT. Then state the new size here.
#define DESCRIBED(Type, size)                                                                      \
    _Static_assert(sizeof(Type) == (size), "describe the new members of " #Type " in this file")
DESCRIBED(IrField, 64);
DESCRIBED(IrType, 240);
DESCRIBED(IrVariable, 80);
DESCRIBED(IrFunction, 320);
DESCRIBED(IrNode, 96);
DESCRIBED(IrRemark, 72);
DESCRIBED(IrStatement, 112);
DESCRIBED(IrModel, 24);
DESCRIBED(Kernel, 40);
DESCRIBED(Gap, 80);
DESCRIBED(IrUnit, 440);

// A codec that neither reads nor writes erases the members that it is shown.
static bool erases(const IrCodec *codec) {
    return !codec->output && !codec->input;
}

static inline void write_byte(IrCodec *codec, unsigned char byte) {
    Builder *output = codec->output;
    if (output->count + 1 < output->capacity)
        output->items[output->count++] = (char)byte;
    else
        builder_append(codec->arena, output, (const char *)&byte, 1);
}

static inline uint32_t code_number(IrCodec *codec, uint32_t number) {
    if (codec->output) {
        uint32_t rest = number;
        for (; rest > 0x7f; rest >>= 7)
            write_byte(codec, (unsigned char)(rest | 0x80));
        write_byte(codec, (unsigned char)rest);
        return number;
    }
    number = 0;
    for (int shift = 0, more = codec->input != NULL; more; shift += 7) {
        more = *codec->input & 0x80;
        number |= (uint32_t)(*codec->input++ & 0x7f) << shift;
    }
    return number;
}

// A number that means the same in any object.
static inline uint32_t code_value(IrCodec *codec, uint32_t value) {
    value = code_number(codec, value);
    if (codec->input)
        *codec->seen = codec_mix(*codec->seen, value);
    return value;
}

static void *code_reference(IrCodec *codec, EntityKind kind, const void *entity) {
    bool is_written = codec->output && entity;
    uint32_t number =
        code_number(codec, is_written ? codec->number_of(codec, kind, (void *)entity) : 0);
    if (!codec->input)
        return is_written ? (void *)entity : NULL;
    *codec->seen = codec_mix(*codec->seen, number != 0);
    return number ? codec->entity_at(codec, kind, number) : NULL;
}

#define CODE_TEXT(member) ((member) = code_reference(codec, ENTITY_TEXT, member))
#define CODE_TYPE(member) ((member) = code_reference(codec, ENTITY_TYPE, member))
#define CODE_FIELD(member) ((member) = code_reference(codec, ENTITY_FIELD, member))
#define CODE_VARIABLE(member) ((member) = code_reference(codec, ENTITY_VARIABLE, member))
#define CODE_FUNCTION(member) ((member) = code_reference(codec, ENTITY_FUNCTION, member))
#define LEAVE_OUT(member) (erases(codec) ? (void)memset(&(member), 0, sizeof(member)) : (void)0)

// Codes a vector's length, and is followed by the statement that codes each item.
#define CODE_EACH(item, vector)                                                                    \
    (vector).count = (vector).capacity = code_value(codec, (uint32_t)(vector).count);              \
    if (!codec->output)                                                                            \
        (vector).items =                                                                           \
            (vector).count ? NEW_ARRAY(codec->arena, __typeof__(*(vector).items), (vector).count)  \
                           : NULL;                                                                 \
    EACH(item, &(vector))

// Each byte that is not zero, after its distance from the last.
static void code_plain_bytes(IrCodec *codec, unsigned char *bytes, size_t size) {
    uint32_t end = 0;
    if (codec->input) {
        for (uint32_t distance; (distance = code_number(codec, 0));) {
            end += distance;
            bytes[end - 1] = (unsigned char)*codec->input++;
            *codec->seen = codec_mix(*codec->seen, end << 8 | bytes[end - 1]);
        }
        return;
    }
    for (uint32_t start = 0; start < size; start += sizeof(uint64_t)) {
        uint64_t word; // every structure is made of these, and most are zero
        memcpy(&word, bytes + start, sizeof word);
        for (uint32_t index = start; word && index < start + sizeof word; index++) {
            if (!bytes[index])
                continue;
            code_number(codec, index + 1 - end);
            write_byte(codec, bytes[index]);
            end = index + 1;
        }
    }
    code_number(codec, 0);
}

// Codes what `members` does not name, and then what it does.
#define CODE_STRUCTURE(members, structure)                                                         \
    do {                                                                                           \
        __typeof__(*(structure)) plain = *(structure);                                             \
        if (codec->output)                                                                         \
            members(&(IrCodec){0}, &plain);                                                        \
        code_plain_bytes(codec, (unsigned char *)(codec->output ? &plain : (structure)),           \
                         sizeof plain);                                                            \
        members(codec, structure);                                                                 \
    } while (0)

static void code_location(IrCodec *codec, Location *location) {
    location->file = code_reference(codec, ENTITY_FILE, location->file);
    location->line = code_number(codec, location->line);
    location->column = code_number(codec, location->column);
    location->offset = code_number(codec, location->offset);
    uint32_t rest = code_number(codec, (uint32_t)location->length << 1 | location->in_macro);
    location->length = rest >> 1;
    location->in_macro = rest & 1;
    if (codec->input)
        codec->see_place(codec, *location);
}

static IrNode *code_node(IrCodec *codec, IrNode *node);

// Every kind is listed, so that the compiler asks about a new one.
static void code_what_node_names(IrCodec *codec, IrNode *node) {
    switch (node->kind) {
    case IR_STRING:
    case IR_OPAQUE:
    case IR_LABEL:
    case IR_GOTO:
        CODE_TEXT(node->text);
        break;
    case IR_VARIABLE:
    case IR_DECLARE:
        CODE_VARIABLE(node->variable);
        break;
    case IR_FUNCTION:
        CODE_FUNCTION(node->function);
        break;
    case IR_FIELD:
        CODE_FIELD(node->field);
        break;
    case IR_INTEGER:
    case IR_REAL:
    case IR_SIZEOF:
    case IR_BUILTIN:
    case IR_INDEX:
    case IR_LOAD:
    case IR_STORE:
    case IR_UPDATE:
    case IR_COPY:
    case IR_ZERO:
    case IR_UNARY:
    case IR_BINARY:
    case IR_CONVERT:
    case IR_AND:
    case IR_OR:
    case IR_SELECT:
    case IR_SEQUENCE:
    case IR_CALL:
    case IR_LAUNCH:
    case IR_SCOPE:
    case IR_DEFER:
    case IR_IF:
    case IR_LOOP:
    case IR_SWITCH:
    case IR_CASE:
    case IR_TRY:
    case IR_BREAK:
    case IR_CONTINUE:
    case IR_RETURN:
    case IR_ASSERT:
    case IR_STOP:
    case IR_SET_TYPE:
        break; // a number, or nothing
    }
}

static void node_members(IrCodec *codec, IrNode *node) {
    CODE_TYPE(node->type);
    CODE_TYPE(node->measured);
    code_location(codec, &node->location);
    code_what_node_names(codec, node);
    CODE_EACH(operand, node->operands)
        *operand = code_node(codec, *operand);
}

static IrNode *code_node(IrCodec *codec, IrNode *node) {
    if (!code_value(codec, node != NULL))
        return NULL;
    node = node ? node : NEW(codec->arena, IrNode);
    CODE_STRUCTURE(node_members, node);
    return node;
}

static void argument_members(IrCodec *codec, IrTemplateArgument *argument) {
    CODE_TYPE(argument->type);
}

static void field_members(IrCodec *codec, IrField *field) {
    CODE_TEXT(field->name);
    code_location(codec, &field->location);
    CODE_TYPE(field->type);
}

// The spelling comes first, since a pointer to the type is spelled while it is being read.
static void type_members(IrCodec *codec, IrType *type) {
    CODE_TEXT(type->spelling);
    CODE_TEXT(type->name);
    CODE_TYPE(type->element);
    CODE_EACH(field, type->fields)
        CODE_FIELD(*field);
    CODE_EACH(argument, type->template_arguments)
        CODE_STRUCTURE(argument_members, argument);
    CODE_EACH(alias, type->aliases)
        CODE_TEXT(*alias);
    LEAVE_OUT(type->shape); // Fortran's
    LEAVE_OUT(type->pointer);
    LEAVE_OUT(type->methods);
    LEAVE_OUT(type->methods_known);
    LEAVE_OUT(type->source);
}

static void variable_members(IrCodec *codec, IrVariable *variable) {
    CODE_TEXT(variable->name);
    code_location(codec, &variable->location);
    CODE_TYPE(variable->type);
    variable->initializer = code_node(codec, variable->initializer);
}

static void function_members(IrCodec *codec, IrFunction *function) {
    CODE_TEXT(function->name);
    CODE_TEXT(function->description);
    CODE_TEXT(function->row);
    code_location(codec, &function->location);
    CODE_TYPE(function->owner);
    CODE_TYPE(function->return_type);
    CODE_VARIABLE(function->result);
    CODE_VARIABLE(function->self);
    CODE_EACH(parameter, function->parameters)
        CODE_VARIABLE(*parameter);
    CODE_EACH(argument, function->template_arguments)
        CODE_STRUCTURE(argument_members, argument);
    CODE_EACH(overridden, function->overrides)
        CODE_FUNCTION(*overridden);
    CODE_FUNCTION(function->device_twin);
    LEAVE_OUT(function->loops); // Fortran's
    LEAVE_OUT(function->foreign);
    LEAVE_OUT(function->locals);
    LEAVE_OUT(function->body);
    LEAVE_OUT(function->body_known);
    LEAVE_OUT(function->source);
}

void codec_entity(IrCodec *codec, EntityKind kind, void *entity) {
    if (kind == ENTITY_TYPE)
        CODE_STRUCTURE(type_members, (IrType *)entity);
    else if (kind == ENTITY_FIELD)
        CODE_STRUCTURE(field_members, (IrField *)entity);
    else if (kind == ENTITY_VARIABLE)
        CODE_STRUCTURE(variable_members, (IrVariable *)entity);
    else
        CODE_STRUCTURE(function_members, (IrFunction *)entity);
}

static void statement_members(IrCodec *codec, IrStatement *statement) {
    CODE_TEXT(statement->wrapper);
    code_location(codec, &statement->span);
    code_location(codec, &statement->block);
    code_location(codec, &statement->end);
    code_location(codec, &statement->argument);
}

void codec_code(IrCodec *codec, FunctionCode *code) {
    code->is_lacking = code_value(codec, code->is_lacking);
    CODE_EACH(local, code->locals)
        CODE_VARIABLE(*local);
    code->body = code_node(codec, code->body);
    CODE_EACH(statement, code->statements)
        CODE_STRUCTURE(statement_members, statement);
}

void codec_functions(IrCodec *codec, IrFunctions *functions) {
    CODE_EACH(function, *functions)
        CODE_FUNCTION(*function);
}

static void model_members(IrCodec *codec, IrModel *model) {
    CODE_TEXT(model->scopes);
    CODE_TEXT(model->members);
    CODE_FUNCTION(model->function);
}

void codec_models(IrCodec *codec, IrModels *models) {
    CODE_EACH(model, *models)
        CODE_STRUCTURE(model_members, model);
}

void codec_spans(IrCodec *codec, Locations *spans) {
    CODE_EACH(span, *spans)
        code_location(codec, span);
}

void codec_startup(IrCodec *codec, Startup *startup) {
    CODE_EACH(variable, startup->variables)
        CODE_VARIABLE(*variable);
    codec_functions(codec, &startup->functions);
}

static void remark_members(IrCodec *codec, IrRemark *remark) {
    CODE_TEXT(remark->kind);
    CODE_TEXT(remark->subject);
    CODE_TEXT(remark->detail);
    code_location(codec, &remark->location);
    code_location(codec, &remark->related);
}

static void kernel_members(IrCodec *codec, Kernel *kernel) {
    CODE_TEXT(kernel->subject.name);
    code_location(codec, &kernel->subject.location);
}

static void gap_members(IrCodec *codec, Gap *gap) {
    CODE_TEXT(gap->subject.name);
    CODE_TEXT(gap->reason);
    CODE_TEXT(gap->cure);
    code_location(codec, &gap->subject.location);
    code_location(codec, &gap->location);
}

// link/linker.c supplies these, or the compiled file's result holds them.
static void leave_out_surroundings(IrCodec *codec, IrUnit *unit) {
    LEAVE_OUT(unit->arena);
    LEAVE_OUT(unit->job);
    LEAVE_OUT(unit->language);
    LEAVE_OUT(unit->reason);
    LEAVE_OUT(unit->missing_header);
    LEAVE_OUT(unit->sources);
    LEAVE_OUT(unit->system_inputs);
    LEAVE_OUT(unit->lacks_body);
    LEAVE_OUT(unit->precompile_seconds);
    LEAVE_OUT(unit->known_gaps);
    // The basic types and the hooks. A new hook needs a counterpart in link/linker.c.
    if (erases(codec))
        memset(&unit->void_type, 0, offsetof(IrUnit, known_gaps) - offsetof(IrUnit, void_type));
}

static void unit_members(IrCodec *codec, IrUnit *unit) {
    CODE_EACH(function, unit->functions)
        CODE_FUNCTION(*function);
    CODE_EACH(variable, unit->statics)
        CODE_VARIABLE(*variable);
    CODE_EACH(remark, unit->remarks)
        CODE_STRUCTURE(remark_members, remark);
    CODE_EACH(kernel, unit->coverage.kernels)
        CODE_STRUCTURE(kernel_members, kernel);
    CODE_EACH(gap, unit->coverage.gaps)
        CODE_STRUCTURE(gap_members, gap);
    LEAVE_OUT(unit->startup); // see codec_startup
    leave_out_surroundings(codec, unit);
}

void codec_unit(IrCodec *codec, IrUnit *unit) {
    CODE_STRUCTURE(unit_members, unit);
}
