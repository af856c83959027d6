// Constructors and accessors for the IR.
#include "ir/ir.h"

#include "base/text.h"

static IrType *integer_type(IrUnit *unit, const char *spelling, int64_t size, bool is_signed) {
    IrType *type = ir_type(unit, TYPE_INTEGER, spelling, size);
    type->is_signed = is_signed;
    return type;
}

static const IrLanguage cuda = {
    .has_shadows = true,
    .zeroes_statics = true,
    .builtins = {"threadIdx.x", "threadIdx.y", "threadIdx.z", "blockIdx.x", "blockIdx.y",
                 "blockIdx.z", "blockDim.x", "blockDim.y", "blockDim.z", "gridDim.x", "gridDim.y",
                 "gridDim.z"},
    .block_barrier = "__syncthreads()",
    .warp_barrier = "__syncwarp()",
    .ballot = "__ballot_sync",
    .launch_bounds = "__launch_bounds__",
};

IrUnit *ir_unit(Arena *arena, const Job *job) {
    IrUnit *unit = NEW(arena, IrUnit);
    unit->arena = arena;
    unit->job = job;
    unit->language = &cuda;
    unit->void_type = ir_type(unit, TYPE_VOID, "void", 0);
    unit->bool_type = ir_type(unit, TYPE_BOOL, "bool", 1);
    unit->char_type = integer_type(unit, "char", 1, true);
    unit->int_type = integer_type(unit, "int", 4, true);
    unit->unsigned_type = integer_type(unit, "unsigned int", 4, false);
    unit->long_type = integer_type(unit, "long", 8, true);
    unit->size_type = integer_type(unit, "unsigned long", 8, false);
    return unit;
}

void ir_add_gap(IrUnit *unit, Gap gap) {
    uintptr_t key[] = {gap.kind, (uintptr_t)gap.subject.location.file, gap.subject.location.offset,
                       (uintptr_t)gap.location.file, gap.location.offset};
    if (!map_add(unit->arena, &unit->known_gaps, key, sizeof key))
        return;
    gap.reason = arena_string(unit->arena, gap.reason);
    PUSH(unit->arena, &unit->coverage.gaps, gap);
}

IrType *ir_type(IrUnit *unit, IrTypeKind kind, const char *spelling, int64_t size) {
    IrType *type = NEW(unit->arena, IrType);
    *type =
        (IrType){.kind = kind, .spelling = spelling, .name = "", .size = size, .alignment = size};
    return type;
}

IrType *ir_pointer_to(IrUnit *unit, IrType *element) {
    if (!element->pointer) {
        const char *spelling = arena_format(unit->arena, "%s%s*", element->spelling,
                                            element->kind == TYPE_POINTER ? "" : " ");
        element->pointer = ir_type(unit, TYPE_POINTER, spelling, 8);
        element->pointer->element = element;
    }
    return element->pointer;
}

IrVariable *ir_local(IrUnit *unit, IrFunction *function, const char *name, IrType *type,
                     Location location) {
    IrVariable *variable = NEW(unit->arena, IrVariable);
    *variable = (IrVariable){.name = name,
                             .type = type,
                             .location = location,
                             .space = SPACE_STACK,
                             .slot = (int)function->locals.count};
    PUSH(unit->arena, &function->locals, variable);
    return variable;
}

IrNode *ir_node(IrUnit *unit, IrKind kind, IrType *type, Location location) {
    IrNode *node = NEW(unit->arena, IrNode);
    node->kind = kind;
    node->type = type;
    node->location = location;
    return node;
}

IrNode *ir_add(IrUnit *unit, IrNode *node, IrNode *operand) {
    if (!node->operands.items) // nodes are most of a unit's memory, and few have more than two
        node->operands = (IrNodes){NEW_ARRAY(unit->arena, IrNode *, 2), 0, 2};
    PUSH(unit->arena, &node->operands, operand);
    return node;
}

IrNode *ir_integer(IrUnit *unit, IrType *type, int64_t value, Location location) {
    IrNode *node = ir_node(unit, IR_INTEGER, type, location);
    node->integer = value;
    return node;
}

IrNode *ir_address(IrUnit *unit, IrVariable *variable, Location location) {
    IrNode *node = ir_node(unit, IR_VARIABLE, ir_pointer_to(unit, variable->type), location);
    node->variable = variable;
    return node;
}

IrNode *ir_field(IrUnit *unit, IrNode *record, IrField *field, Location location) {
    IrNode *node = ir_node(unit, IR_FIELD, ir_pointer_to(unit, field->type), location);
    node->field = field;
    return ir_add(unit, node, record);
}

IrNode *ir_load(IrUnit *unit, IrNode *address, Location location) {
    return ir_add(unit, ir_node(unit, IR_LOAD, address->type->element, location), address);
}

IrNode *ir_store(IrUnit *unit, IrNode *address, IrNode *value, Location location) {
    IrNode *node = ir_node(unit, IR_STORE, address->type->element, location);
    return ir_add(unit, ir_add(unit, node, value), address);
}

IrNode *ir_binary(IrUnit *unit, IrOperation operation, IrType *type, IrNode *left, IrNode *right,
                  Location location) {
    IrNode *node = ir_node(unit, IR_BINARY, type, location);
    node->operation = operation;
    return ir_add(unit, ir_add(unit, node, left), right);
}

IrNode *ir_convert(IrUnit *unit, IrNode *operand, IrType *type) {
    return ir_add(unit, ir_node(unit, IR_CONVERT, type, operand->location), operand);
}

IrNode *ir_call(IrUnit *unit, IrFunction *function, Location location) {
    IrNode *callee = ir_node(unit, IR_FUNCTION, ir_pointer_to(unit, unit->void_type), location);
    callee->function = function;
    IrType *type = function->result ? unit->void_type : function->return_type;
    return ir_add(unit, ir_node(unit, IR_CALL, type, location), callee);
}

static void mark_taken_addresses(const IrNode *node, void *context) {
    (void)context;
    bool accesses = node->kind == IR_LOAD || node->kind == IR_STORE || node->kind == IR_UPDATE;
    for (size_t index = 0; index + accesses < node->operands.count; index++) {
        const IrNode *operand = node->operands.items[index];
        if (operand && operand->kind == IR_VARIABLE)
            operand->variable->address_taken = true;
    }
}

static void mark_in_model(const IrNode *node, void *context) {
    (void)context;
    ((IrNode *)node)->in_model = true;
}

IrNode *ir_body(IrUnit *unit, IrFunction *function) {
    if (!function->body_known) {
        function->body_known = true;
        if (!function->body && !function->is_library && unit->lower_body)
            function->body = unit->lower_body(unit, function);
        ir_walk(function->body, mark_taken_addresses, NULL);
        if (function->is_model)
            ir_walk(function->body, mark_in_model, NULL);
    }
    return function->body;
}

IrFunction *ir_definition(IrUnit *unit, IrFunction *function) {
    IrFunction *definition =
        function->link_name && unit->find_definition ? unit->find_definition(unit, function) : NULL;
    return definition ? definition : function;
}

bool ir_same_function(const IrFunction *left, const IrFunction *right) {
    return left == right || (left->link_name && left->link_name == right->link_name);
}

const IrFunctions *ir_methods(IrUnit *unit, IrType *type) {
    if (!type->methods_known) {
        type->methods_known = true;
        if (type->kind == TYPE_RECORD && unit->list_methods)
            unit->list_methods(unit, type);
    }
    return &type->methods;
}

IrFunction *ir_method(IrUnit *unit, IrType *type, IrRole role) {
    const IrFunctions *methods = ir_methods(unit, type);
    EACH(method, methods)
        if ((*method)->role == role)
            return *method;
    return NULL;
}

IrNode *ir_operand(const IrNode *node, size_t index) {
    return index < node->operands.count ? node->operands.items[index] : NULL;
}

const IrNode *ir_without_conversions(const IrNode *node) {
    while (node->kind == IR_CONVERT)
        node = node->operands.items[0];
    return node;
}

IrFunction *ir_callee(const IrNode *call) {
    const IrNode *callee = ir_without_conversions(call->operands.items[0]);
    return callee->kind == IR_FUNCTION ? callee->function : NULL;
}

bool ir_same_type(const IrType *left, const IrType *right) {
    if (left == right)
        return true;
    if (left->kind != right->kind || left->size != right->size)
        return false;
    if (left->kind == TYPE_POINTER || left->kind == TYPE_ARRAY)
        return ir_same_type(left->element, right->element);
    return text_equal(left->spelling, right->spelling);
}

bool ir_is_scalar(const IrType *type) {
    return type->kind >= TYPE_BOOL && type->kind <= TYPE_POINTER;
}

bool ir_is_capture(const IrNode *node) {
    const IrNode *address =
        node->kind == IR_STORE || node->kind == IR_COPY ? node->operands.items[1] : NULL;
    if (!address || address->kind != IR_FIELD)
        return false;
    const IrType *owner = address->operands.items[0]->type->element;
    return owner && owner->is_closure;
}

void ir_walk(const IrNode *node, void (*visit)(const IrNode *node, void *context), void *context) {
    if (!node)
        return;
    visit(node, context);
    EACH(operand, &node->operands)
        ir_walk(*operand, visit, context);
}

const char *ir_file_text(const IrUnit *unit, Location location) {
    if (unit->note_text)
        unit->note_text(unit, location);
    EACH(source, &unit->sources)
        if (source->path == location.file &&
            (size_t)location.offset + location.length <= source->text.size)
            return source->text.data;
    return NULL;
}

const char *ir_source_text(const IrUnit *unit, Location location) {
    const char *text = ir_file_text(unit, location);
    return text ? arena_substring(unit->arena, text + location.offset, location.length) : NULL;
}
