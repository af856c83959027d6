// Lists what each function mentions, by reading its body once.
#include "analysis/members/mentions.h"

#include "base/path.h"
#include "base/text.h"
#include "models/table/api.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    IrUnit *unit;
    Mentions found;
    Map visited, listed;
    IrFunctions pending;
    IrFunction *function; // NULL in the initializer of a static variable
} Survey;

static const char *mention_key(Arena *arena, MentionKind kind, const char *subject) {
    static const char *const verbs[] = {"sets",  "loads",  "calls", "places",
                                        "hands", "starts", "pins"};
    return arena_format(arena, "%s %s", verbs[kind], subject);
}

static const IrType *innermost(const IrType *type) {
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return type;
}

// The array that an address is an element of, or else the address.
static const IrNode *whole_array(const IrNode *address) {
    address = ir_without_conversions(address);
    if (address->kind != IR_INDEX)
        return address;
    const IrNode *array = whole_array(address->operands.items[0]);
    return array->type->element && array->type->element->kind == TYPE_ARRAY ? array : address;
}

const IrNode *mention_holder(const IrNode *address) {
    const IrNode *holder = whole_array(address);
    if (holder->kind == IR_FIELD) {
        // All of Fortran's descriptors share one unnamed field.
        const IrType *owner = holder->operands.items[0]->type->element;
        if (!*holder->field->name || !owner || owner->is_library || owner->is_closure ||
            owner->is_union)
            return NULL;
    } else if (holder->kind != IR_VARIABLE || holder->variable->space != SPACE_STATIC) {
        return NULL;
    }
    const IrType *type = holder->type->element;
    return innermost(type)->kind == TYPE_POINTER || type->kind == TYPE_INTEGER ? holder : NULL;
}

bool mention_is_own_member(const IrUnit *unit, const IrNode *holder) {
    return holder->kind == IR_FIELD && unit->sources.count &&
           holder->field->location.file == unit->sources.items[0].path;
}

// Two files may each have a struct of one name, or each declare the same one. Its layout tells.
const char *mention_member(Arena *arena, const IrType *owner, const IrField *field) {
    const char *file = field->location.file && strstr(owner->spelling, "(anonymous namespace)")
                           ? path_name(field->location.file)
                           : "";
    return arena_format(arena, "%s.%s@%d/%d%s", owner->spelling, field->name, (int)field->offset,
                        (int)owner->size, file);
}

const char *mention_subject(Arena *arena, const IrNode *holder) {
    if (holder->kind == IR_FIELD)
        return mention_member(arena, holder->operands.items[0]->type->element, holder->field);
    const IrVariable *variable = holder->variable;
    // Its name does not say which namespace or class it is in.
    if (variable->link_name)
        return arena_format(arena, "%s#%" PRIx64, variable->name, variable->link_name);
    // A key must not change when an edit moves the variable.
    return variable->slot ? arena_format(arena, "%s@%s:%d", variable->name,
                                         path_name(variable->location.file), variable->slot)
                          : arena_format(arena, "%s@%u", variable->name, variable->location.offset);
}

// Visits the subscripts of an address, and what leads to the record that its holder is in.
static void walk_inside(const IrNode *address, void (*visit)(HolderUse, void *), void *context) {
    address = ir_without_conversions(address);
    if (address->kind != IR_INDEX) {
        mention_walk(address, visit, context);
        return;
    }
    walk_inside(address->operands.items[0], visit, context);
    mention_walk(address->operands.items[1], visit, context);
}

void mention_walk(const IrNode *node, void (*visit)(HolderUse use, void *context), void *context) {
    if (!node)
        return;
    EACH(operand, &node->operands) {
        const IrNode *holder = *operand ? mention_holder(*operand) : NULL;
        if (holder)
            visit((HolderUse){holder, *operand, node}, context);
        (holder ? walk_inside : mention_walk)(*operand, visit, context);
    }
}

bool mention_sets(Arena *arena, HolderUse use, const char *subject) {
    return use.user->kind != IR_LOAD && text_equal(mention_subject(arena, use.holder), subject);
}

bool mention_stores_constant(HolderUse use) {
    return use.user->kind == IR_ZERO ||
           (use.user->kind == IR_STORE && use.user->operands.items[1] == use.address &&
            ir_without_conversions(use.user->operands.items[0])->kind == IR_INTEGER);
}

static void add(Survey *survey, MentionKind kind, const char *subject) {
    Arena *arena = survey->unit->arena;
    const char *key = mention_key(arena, kind, subject);
    if (!survey->function || map_get_string(&survey->listed, key) == survey->function)
        return;
    map_put_string(arena, &survey->listed, key, survey->function);
    PUSH(arena, &survey->found, (Mention){key, survey->function});
}

static void add_function(Survey *survey, IrFunction *function) {
    if (!function->is_library && !function->is_model &&
        map_add(survey->unit->arena, &survey->visited, &function, sizeof function))
        PUSH(survey->unit->arena, &survey->pending, function);
}

// Other files may call a header's methods that this one does not.
static void add_setters(Survey *survey, IrType *owner) {
    IrFunctions methods = *ir_methods(survey->unit, owner);
    EACH(method, &methods)
        if ((*method)->role == ROLE_FUNCTION && !(*method)->is_virtual)
            add_function(survey, *method);
}

static void note_holder(HolderUse use, void *context) {
    Survey *survey = context;
    bool is_read = use.user->kind == IR_LOAD;
    if (!is_read && use.holder->kind == IR_FIELD && use.holder->field->type->kind == TYPE_POINTER &&
        !survey->unit->job->is_linked)
        add_setters(survey, use.holder->operands.items[0]->type->element);
    if (!is_read || use.user->type->kind == TYPE_POINTER)
        add(survey, is_read ? MENTION_LOADS : MENTION_SETS,
            mention_subject(survey->unit->arena, use.holder));
}

static bool is_users_record(const IrType *type) {
    return type && type->kind == TYPE_RECORD && !type->is_library;
}

static bool has_own_allocation(IrUnit *unit, IrType *type) {
    const IrFunctions *methods = ir_methods(unit, type);
    EACH(method, methods)
        if (text_ends_with((*method)->name, "::operator new"))
            return true;
    return false;
}

static void add_with_parts(Survey *survey, MentionKind kind, const IrType *type) {
    type = type ? innermost(type) : NULL;
    if (!is_users_record(type))
        return;
    add(survey, kind, type->spelling);
    EACH(field, &type->fields)
        add_with_parts(survey, kind, (*field)->type);
}

bool mention_contains(const IrType *type, const char *record) {
    type = type ? innermost(type) : NULL;
    if (!is_users_record(type))
        return false;
    EACH(field, &type->fields)
        if (mention_contains((*field)->type, record))
            return true;
    return text_equal(type->spelling, record);
}

static void add_place(Survey *survey, const IrType *type) {
    add_with_parts(survey, MENTION_PLACES, type);
}

// No call names the methods that a library or a virtual call runs.
static void add_methods(Survey *survey, IrType *type) {
    if (!is_users_record(type) ||
        !map_add(survey->unit->arena, &survey->visited, &type, sizeof type))
        return;
    IrFunctions methods = *ir_methods(survey->unit, type);
    EACH(method, &methods)
        add_function(survey, *method);
    if (has_own_allocation(survey->unit, type))
        add_place(survey, type);
}

static bool has_effect(Survey *survey, const IrFunction *function, Verb verb, const char *space) {
    Arena *arena = survey->unit->arena;
    const ApiRow *row = api_row(api_plain_name(arena, function->name));
    const Model *model = row ? model_parse(arena, row->effects, (Strings){0}) : &(Model){0};
    EACH(effect, &model->effects)
        if (effect->verb == verb && (!space || text_equal(effect->operands[2].text, space)))
            return true;
    return false;
}

static bool is_from_heap(Survey *survey, const IrNode *value) {
    const IrFunction *callee = value->kind == IR_CALL ? ir_callee(value) : NULL;
    return callee && callee->is_library && has_effect(survey, callee, VERB_ALLOCATE, "host");
}

// Bytes become an object, or the address of a pointer to one is given to an allocator.
static void note_conversion(Survey *survey, const IrNode *node) {
    const IrNode *source = ir_without_conversions(node);
    const IrType *from = source->type->element, *to = node->type->element;
    if (node->type->kind != TYPE_POINTER || source->kind == IR_INTEGER)
        return;
    if (is_users_record(to) && !is_users_record(from) && !is_from_heap(survey, source))
        add_place(survey, to);
    if (from && from->kind == TYPE_POINTER && !ir_same_type(from, to))
        add_place(survey, from->element);
}

// An allocator of the user's or of Thrust's may put a container's elements anywhere.
static void note_container(Survey *survey, const IrType *type) {
    bool is_plain = text_starts_with(type->name, "std::");
    EACH(argument, &type->template_arguments)
        if (argument->type && argument->type->template_arguments.count)
            is_plain &= text_starts_with(argument->type->name, "std::");
    EACH(argument, &type->template_arguments) {
        add_methods(survey, argument->type);
        if (!is_plain)
            add_place(survey, argument->type);
    }
}

static void note_library_function(Survey *survey, const IrFunction *function) {
    if (text_starts_with(function->name, "cu") &&
        map_add(survey->unit->arena, &survey->visited, &function, sizeof function) &&
        has_effect(survey, function, VERB_PIN, NULL))
        add(survey, MENTION_PINS, "");
    if (function->owner && function->role == ROLE_CONSTRUCTOR)
        note_container(survey, function->owner);
    EACH(argument, &function->template_arguments) {
        add_methods(survey, argument->type);
        if (!text_starts_with(function->name, "std::"))
            add_place(survey, argument->type);
    }
}

static void note_call(Survey *survey, const IrNode *node) {
    IrFunction *callee = ir_callee(node);
    if (!callee || callee->is_library || ir_body(survey->unit, callee))
        return;
    add(survey, MENTION_HANDS, "");
    EACH(operand, &node->operands)
        add_with_parts(survey, MENTION_HANDS, *operand ? (*operand)->type->element : NULL);
}

static void note_node(const IrNode *node, void *context) {
    Survey *survey = context;
    if (node->kind == IR_FUNCTION && node->function->is_library) {
        note_library_function(survey, node->function);
    } else if (node->kind == IR_FUNCTION) {
        add(survey, MENTION_CALLS, node->function->name);
        add_function(survey, node->function);
        if (text_equal(node->function->name, "operator new"))
            add(survey, MENTION_PLACES, "");
    } else if (node->kind == IR_CALL || node->kind == IR_LAUNCH) {
        note_call(survey, node);
    } else if (node->kind == IR_CONVERT) {
        note_conversion(survey, node);
    } else if (node->kind == IR_SET_TYPE) {
        add_methods(survey, node->measured);
    } else if (node->kind == IR_DECLARE && node->variable->type->is_closure) {
        add_methods(survey, node->variable->type);
    } else if (node->kind == IR_VARIABLE && node->variable->space > SPACE_STATIC) {
        add_place(survey, node->variable->type);
    }
}

Mentions mentions_list(IrUnit *unit) {
    Survey survey = {.unit = unit};
    for (size_t index = 0; index < unit->functions.count; index++)
        add_function(&survey, unit->functions.items[index]);
    for (size_t next = 0, statics = 0; next < survey.pending.count; next++) {
        survey.function = survey.pending.items[next];
        const IrNode *body = ir_body(unit, survey.function);
        if (survey.function->is_main)
            add(&survey, MENTION_STARTS, "");
        ir_walk(body, note_node, &survey);
        mention_walk(body, note_holder, &survey);
        for (survey.function = NULL; statics < unit->statics.count; statics++)
            ir_walk(unit->statics.items[statics]->initializer, note_node, &survey);
    }
    return survey.found;
}

typedef struct {
    bool is_known;
    Map functions; // by key
} Index;

IrFunctions mentions_find(const Engine *engine, MentionKind kind, const char *subject) {
    static const char attachment;
    IrUnit *unit = engine->unit;
    const char *key = mention_key(engine->arena, kind, subject);
    // Of these it only matters whether there are any, and each file that is read has its cost.
    bool is_counted = kind == MENTION_PLACES || kind == MENTION_STARTS || kind == MENTION_PINS;
    if (unit->find_mentions)
        return unit->find_mentions(unit, key,
                                   is_counted             ? 1
                                   : kind == MENTION_SETS ? MAX_SETTERS + 1
                                                          : MAX_LINKED_MENTIONS + 1);
    Index *index = unit_attachment(engine, &attachment, sizeof(Index));
    Mentions all = index->is_known ? (Mentions){0} : mentions_list(unit);
    index->is_known = true;
    EACH(mention, &all) {
        IrFunctions *list = MAP_VALUE(unit->arena, &index->functions, mention->key, IrFunctions);
        PUSH(unit->arena, list, mention->function);
    }
    const IrFunctions *found = map_get_string(&index->functions, key);
    return found ? *found : (IrFunctions){0};
}

bool mention_is_placed(const Engine *engine, IrType *type) {
    return has_own_allocation(engine->unit, type) ||
           mentions_find(engine, MENTION_PLACES, type->spelling).count ||
           mentions_find(engine, MENTION_PLACES, "").count;
}

bool mentions_are_too_many(const IrFunctions *functions) {
    size_t foreign = 0;
    EACH(function, functions)
        foreign += (*function)->foreign != NULL;
    return foreign > MAX_LINKED_MENTIONS;
}
