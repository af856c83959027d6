// Runs the models that are written in C++, in bodies/, and performs the intrinsics that they call.
//
// Such a model is lowered once and serves every instantiation of the library's template. Its
// `any &` is not an address but a handle: a small number that stands for some operands, which have
// their real types. The engine passes handles around as it does any constant. A handle that is
// zero, or that a merge of paths has made uncertain, stands for a void operand.
#include "base/text.h"
#include "models/cxx/cursor.h"
#include "models/cxx/objects.h"

typedef VECTOR(Operand) Operands;
typedef VECTOR(Operands) Handles;

static Handles *handles(const Use *use) {
    return engine_attachment(use->engine, intrinsic_models, sizeof(Handles));
}

bool is_handle(const IrType *type) {
    return is_reference(type) && text_equal(type->element->name, "__cudalint::any");
}

Value handle_for(const Use *use, const Operand *operands, size_t count) {
    Arena *arena = use->engine->arena;
    PUSH(arena, handles(use),
         {arena_copy(arena, operands, count * sizeof *operands), count, count});
    return value_constant(use->engine, (int64_t)handles(use)->count);
}

static Operands handled(const Use *use, Term handle) {
    const Handles *all = handles(use);
    bool is_valid = term_is_constant(handle) && (uint64_t)handle->value - 1 < all->count;
    return is_valid ? all->items[handle->value - 1] : (Operands){0};
}

static Operand first_handled(const Use *use, Term handle) {
    Operands operands = handled(use, handle);
    return operands.count ? operands.items[0] : operand(use, use->count);
}

// A model's last `any` stands for all the operands that remain.
static Value argument_for(const Use *use, const IrFunction *body, size_t index) {
    const IrType *type = body->parameters.items[index]->type;
    if (!is_handle(type))
        return operand_as(use, operand(use, index), type);
    if (index >= use->count)
        return value_of(use->engine->zero);
    return handle_for(use, use->operands + index,
                      index + 1 == body->parameters.count ? use->count - index : 1);
}

bool run_body(const Use *use, IrFunction *body) {
    Value *arguments = NEW_ARRAY(use->engine->arena, Value, body->parameters.count + 1);
    for (size_t index = 0; index < body->parameters.count; index++)
        arguments[index] = argument_for(use, body, index);
    Call call = {.function = body,
                 .site = use->call->site,
                 .self = operand(use, 0).address,
                 .arguments = arguments,
                 .count = body->parameters.count,
                 .modelled = use->call};
    engine_call(use->engine, &call);
    if (!call.result.term)
        return true;
    if (!is_handle(body->return_type))
        give_object(use, operand_of(call.result, body->return_type));
    else if (!term_is(call.result.term, -1))
        give_object(use, first_handled(use, call.result.term));
    return !is_handle(body->return_type) || !term_is(call.result.term, -1);
}

void read_intrinsic_operands(Use *use) {
    const Call *call = use->answer;
    Operands operands = {0};
    if (call->self.term)
        PUSH(use->engine->arena, &operands, first_handled(use, call->self.term));
    for (size_t index = 0; index < call->count; index++) {
        IrType *type = call->function->parameters.items[index]->type;
        Operands given = handled(use, call->arguments[index].term);
        if (!is_handle(type))
            PUSH(use->engine->arena, &operands, operand_of(call->arguments[index], type));
        else
            EACH(item, &given)
                PUSH(use->engine->arena, &operands, *item);
    }
    use->operands = operands.items;
    use->count = operands.count;
}

// The intrinsics

const char *literal_operand(const Use *use) {
    const IrNode *node = ir_without_conversions(use->answer->argument_nodes[0]);
    return node->kind == IR_STRING ? node->text : "";
}

static bool derives_from(const IrType *type, const char *names) {
    EACH(field, &type->fields)
        if ((*field)->is_base && derives_from((*field)->type, names))
            return true;
    return is_named(type, names);
}

static void test_type(const Use *use) {
    static const char *const kinds[] = {[TYPE_VOID] = "void",       [TYPE_BOOL] = "integer",
                                        [TYPE_INTEGER] = "integer", [TYPE_FLOAT] = "real",
                                        [TYPE_POINTER] = "pointer", [TYPE_ARRAY] = "array",
                                        [TYPE_RECORD] = "record",   [TYPE_FUNCTION] = "function"};
    const IrType *type = operand(use, 0).type;
    const char *names = literal_operand(use);
    give_number(use, name_matches(kinds[type->kind], names) || derives_from(type, names));
}

static void describe(const Use *use) {
    Operand object = operand(use, 0);
    give_number(use, is_member(use, "size")         ? object.type->size
                     : is_member(use, "is_known")   ? term_is_constant(object.value.term)
                     : is_member(use, "is_movable") ? object.is_movable
                                                    : has_destructor(use, object.type));
}

static void point_to(const Use *use) {
    Operand object = operand(use, 0);
    give_object(use, operand_of(object.address,
                                ir_pointer_to(use->engine->unit, element_type(object.type))));
}

// An owner that was never constructed owns nothing.
static void place(const Use *use) {
    Value address = operand(use, 1).value;
    if (address.term == use->engine->unset)
        address = value_of(use->engine->zero);
    give_object(use, (Operand){.type = operand(use, 0).type, .address = address});
}

static void subscript(const Use *use) {
    give_object(use,
                cursor_element(use, cursor_of(use, operand(use, 0)), operand(use, 1).value.term));
}

static void give_part(const Use *use) {
    Operand whole = operand(use, 0);
    IrType *type = template_type(whole.type, (size_t)operand(use, 1).value.term->value);
    whole.type = type ? type : use->engine->unit->void_type;
    whole.address.term = term_add(use->terms, whole.address.term, operand(use, 2).value.term);
    give_object(use, whole);
}

static void construct_first(const Use *use) {
    construct(use, operand(use, 0), use->operands + 1, use->count - 1);
}

static void destroy_first(const Use *use) {
    destroy(use, operand(use, 0));
}

static Term owned_memory(const Use *use, IrType *element) {
    const IrFunction *function = use->call->function;
    Region model = {.kind = REGION_ALLOCATION,
                    .space = SPACE_HEAP,
                    .size = value_of(element ? size_of(use, element) : NULL),
                    .element = element,
                    .allocator = function->owner ? function->owner->name : function->name,
                    .site = use->call->site,
                    .is_owned = true};
    return region_create(use->engine, model)->base;
}

static void allocate(const Use *use) {
    give_term(use, owned_memory(use, NULL));
}

static void keep(const Use *use) {
    Operand source = operand(use, 0);
    IrType *type = source.type->kind == TYPE_FUNCTION ? address_type(use) : source.type;
    bool exists = type->kind != TYPE_VOID;
    Operand copy = operand_at(exists ? owned_memory(use, type) : use->engine->zero, type);
    if (exists)
        construct(use, copy, &source, 1);
    give_object(use, copy);
}

static void give_result(const Use *use) {
    const Call *call = use->call;
    give_object(use, operand_at(call->result_address.term, call->function->return_type));
}

static void test_followed(const Use *use) {
    const Region *region = pointer_region(use->engine, operand(use, 0).value.term, NULL);
    give_number(use, region && region->kind != REGION_UNKNOWN && !region->is_escaped);
}

static void lose_track(const Use *use) {
    (is_member(use, "escape") ? memory_escape : memory_expose)(use->engine,
                                                               operand(use, 0).value.term);
}

const Model intrinsic_models[] = {
    IN("__cudalint __cudalint::any"),
    {"is", test_type, NULL},
    {"size is_known is_movable has_destructor", describe, NULL},
    {"as number", give_first, NULL},
    {"view address", give_address, NULL},
    {"pointer", point_to, NULL},
    {"at", place, NULL},
    {"operator[]", subscript, NULL},
    {"part", give_part, NULL},
    {"operator()", call_first, NULL},
    {"construct", construct_first, NULL},
    {"destroy", destroy_first, NULL},
    {"allocate", allocate, NULL},
    {"keep", keep, NULL},
    {"result", give_result, NULL},
    {"is_followed", test_followed, NULL},
    {"escape expose", lose_track, NULL},
    {0},
};
