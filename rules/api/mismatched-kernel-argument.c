// An entry of a launch's `void **` array does not point to a value of its parameter's type.
#include "rules/support/host.h"

#include "base/text.h"

#include <inttypes.h>
#include <sys/param.h>

static const IrType *scalar_at(const IrType *type, int64_t offset);

// The engine keeps a tuple's members in order, as in a struct.
static const IrType *tuple_scalar_at(const IrType *tuple, int64_t offset) {
    int64_t start = 0;
    EACH(member, &tuple->template_arguments) {
        const IrType *type = member->type;
        if (!type || !type->alignment)
            return NULL;
        start = roundup(start, type->alignment);
        if (offset >= start && offset < start + type->size)
            return scalar_at(type, offset - start);
        start += type->size;
    }
    return NULL;
}

// The scalar that a type declares at an offset; NULL if there is none, or the bytes may hold
// anything.
static const IrType *scalar_at(const IrType *type, int64_t offset) {
    if (type->kind == TYPE_ARRAY)
        return type->element->size > 1 ? scalar_at(type->element, offset % type->element->size)
                                       : NULL;
    if (type->kind != TYPE_RECORD)
        return offset == 0 && ir_is_scalar(type) ? type : NULL;
    if (text_equal(type->name, "std::tuple"))
        return tuple_scalar_at(type, offset);
    if (type->is_union || type->is_library)
        return NULL;
    EACH(field, &type->fields)
        if (offset >= (*field)->offset && offset < (*field)->offset + (*field)->type->size)
            return scalar_at((*field)->type, offset - (*field)->offset);
    return NULL;
}

// The low bytes of a wider integer come first, and an integer may hold an address.
static bool can_stand_for(const IrType *held, const IrType *wanted) {
    if (held->kind == TYPE_FLOAT || wanted->kind == TYPE_FLOAT)
        return held->kind == wanted->kind && held->size == wanted->size;
    return held->size >= wanted->size;
}

// What an entry points to, if that is wrong for the parameter; else NULL.
static const char *objection(const Engine *engine, const IrVariable *parameter, Term address) {
    if (term_is(address, 0) && !parameter->by_value)
        return "nothing";
    Term offset = NULL;
    const Region *region = pointer_region(engine, address, &offset);
    if (!region || region->kind == REGION_UNKNOWN || !term_is_constant(offset) || offset->value < 0)
        return NULL;
    if (region->kind == REGION_ALLOCATION && space_is_device_only(region->space))
        return "device memory";
    const IrType *declared = region->variable ? region->variable->type : NULL;
    if (parameter->by_value) {
        bool is_short = declared && declared->size &&
                        declared->size - offset->value < parameter->type->element->size;
        return is_short ? arena_format(engine->arena, "a '%s' of %" PRId64 " bytes",
                                       declared->spelling, declared->size)
                        : NULL;
    }
    const IrType *held = declared ? scalar_at(declared, offset->value) : NULL;
    // An array of integers may be a buffer into which the arguments were packed.
    if (!held || can_stand_for(held, parameter->type) ||
        (declared->kind == TYPE_ARRAY && held->kind == TYPE_INTEGER))
        return NULL;
    return arena_format(engine->arena, "a value of type '%s'", held->spelling);
}

static bool check_length(Check *check, const Launch *launch, int64_t entry_size) {
    const Engine *engine = check->engine;
    Term offset = NULL;
    const Region *table = pointer_region(engine, launch->addresses, &offset);
    if (!table || !term_is_constant(table->size.term) || !term_is_constant(offset))
        return true;
    int64_t entries = (table->size.term->value - offset->value) / entry_size;
    if (entries >= (int64_t)launch->count)
        return true;
    Finding *finding = report(check, launch->site.location,
                              "%s has %zu parameters, and %s holds the addresses of only %" PRId64,
                              describe_kernel(engine, launch->kernel), launch->count,
                              describe_region(engine, table), entries);
    note_region(check, finding, table);
    note_callers(check, finding, launch->site);
    add_help(check, finding, "give an address for each parameter, those with default values too");
    return false;
}

// Whatever a kernel's parameters are, the host reads the first through its entry.
static void check_unknown_kernel(Check *check, const Launch *launch, const IrType *entry) {
    const Engine *engine = check->engine;
    const Region *region =
        pointer_region(engine, memory_peek(engine, launch->addresses, entry).term, NULL);
    if (!region || region->kind != REGION_ALLOCATION || !space_is_device_only(region->space))
        return;
    Finding *finding =
        report(check, launch->site.location,
               "the host reads argument 1 through its entry, which points to device memory");
    note_region(check, finding, region);
    note_callers(check, finding, launch->site);
    add_help(check, finding, "pass the address of the variable that holds the pointer");
}

typedef struct {
    const IrVariable *parameter;
    Location first;
} UseSearch;

static void find_first_use(const IrNode *node, void *context) {
    UseSearch *search = context;
    if (!search->first.file && node->kind == IR_VARIABLE && node->variable == search->parameter)
        search->first = node->location;
}

static void note_parameter(Check *check, Finding *finding, IrFunction *kernel,
                           const IrVariable *parameter) {
    UseSearch search = {.parameter = parameter};
    ir_walk(ir_body(check->engine->unit, kernel), find_first_use, &search);
    add_note(check, finding, parameter->location, "the parameter is declared here");
    add_note(check, finding, search.first, "the kernel first uses it here");
}

static void on_launch(Check *check, const Launch *launch) {
    const Engine *engine = check->engine;
    const IrType *entry = ir_pointer_to(engine->unit, engine->unit->void_type);
    if (launch->addresses && !launch->kernel)
        check_unknown_kernel(check, launch, entry);
    if (!launch->addresses || !launch->kernel || !check_length(check, launch, entry->size))
        return;
    for (size_t index = 0; index < launch->count; index++) {
        const IrVariable *parameter = launch->kernel->parameters.items[index];
        Term slot = term_offset(engine->terms, launch->addresses, (int64_t)index * entry->size);
        Term address = memory_peek(engine, slot, entry).term;
        const char *found = objection(engine, parameter, address);
        if (!found)
            continue;
        const IrType *wanted = parameter->by_value ? parameter->type->element : parameter->type;
        Finding *finding =
            report(check, launch->site.location,
                   "argument %zu of %s is read as '%s', but its entry points to %s", index + 1,
                   describe_kernel(engine, launch->kernel), wanted->spelling, found);
        note_parameter(check, finding, launch->kernel, parameter);
        if (!term_is(address, 0))
            note_region(check, finding, pointer_region(engine, address, NULL));
        note_callers(check, finding, launch->site);
        add_help(check, finding,
                 "nothing converts these arguments: pass the address of a variable of type '%s'",
                 wanted->spelling);
        return;
    }
}

const Rule rule_mismatched_kernel_argument = {.on_launch = on_launch};
