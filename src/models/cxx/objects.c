// Calls back into the user's code. The compiler chose its overloads inside library bodies, which
// are never read, so they are chosen again here by the types of the arguments.
#include "models/cxx/objects.h"

#include "base/text.h"

bool is_few(Term count) {
    return term_is_constant(count) && count->value >= 0 && count->value <= FEW_ELEMENTS;
}

void require_complete(const Use *use, const IrType *type) {
    use->engine->unit->lacks_body |=
        type && type->kind == TYPE_RECORD && !type->size && type->template_arguments.count;
}

bool is_reference(const IrType *type) {
    return type->kind == TYPE_POINTER && text_ends_with(type->spelling, "&");
}

bool has_destructor(const Use *use, IrType *type) {
    return type->kind == TYPE_RECORD && ir_method(use->engine->unit, type, ROLE_DESTRUCTOR);
}

bool is_users_functor(IrUnit *unit, IrType *type) {
    return type->kind == TYPE_RECORD && !type->is_library &&
           (ir_method(unit, type, ROLE_CALL_OPERATOR) || type->has_unlisted_call_operator);
}

Operand moved(Operand object) {
    object.is_movable = !object.is_const;
    return object;
}

void abandon(const Use *use, Operand object) {
    Engine *engine = use->engine;
    if (object.type->kind == TYPE_POINTER)
        memory_expose(engine, operand_value(use, object).term);
    if (!object.address.term || object.type->kind == TYPE_FUNCTION)
        return;
    if (!ir_is_scalar(object.type)) {
        // Through a copy, so that the object's neighbours in its region lose nothing.
        Term copy = temporary(use, object.type).address.term;
        memory_copy_object(engine, copy, object.address.term, object.type, NULL);
        memory_expose(engine, copy);
        memory_release(engine, copy->symbol->region, engine->one, use->call->site);
    }
    if (!object.is_const)
        memory_forget(engine, object.address.term, size_of(use, object.type));
}

IrType *parameter_type(const IrVariable *parameter) {
    return parameter->is_reference || parameter->by_value ? parameter->type->element
                                                          : parameter->type;
}

static bool is_pointer_like(const IrType *type) {
    return type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION;
}

enum {
    FIT_NONE,
    FIT_CLASS, // a pointer becomes a library's object, such as a std::string
    FIT_CONVERTED,
    FIT_EXACT,
    FIT_MOVED,
};

static int fitness(const IrVariable *parameter, Operand argument) {
    const IrType *type = parameter_type(parameter);
    if (parameter->is_rvalue && argument.address.term && !argument.is_movable)
        return FIT_NONE;
    if (ir_same_type(type, argument.type))
        return parameter->is_rvalue ? FIT_MOVED : FIT_EXACT;
    if (type->kind == TYPE_RECORD || argument.type->kind == TYPE_RECORD)
        return type->is_library && is_pointer_like(argument.type) ? FIT_CLASS : FIT_NONE;
    return is_pointer_like(type) == is_pointer_like(argument.type) ? FIT_CONVERTED : FIT_NONE;
}

static int suitability(const IrFunction *method, const Operand *arguments, size_t count) {
    int least = method->role == ROLE_CONSTRUCTOR && method->owner->has_unlisted_constructors
                    ? FIT_EXACT
                    : FIT_CLASS;
    int score = 1;
    for (size_t index = 0; index < count; index++) {
        int fit = fitness(method->parameters.items[index], arguments[index]);
        if (fit < least)
            return 0;
        score += fit;
    }
    return score;
}

static bool is_copy_or_move(const IrFunction *constructor) {
    return constructor->parameters.count == 1 &&
           ir_same_type(parameter_type(constructor->parameters.items[0]), constructor->owner);
}

// If no constructor takes this many arguments, a longer one must have defaults for the rest.
static bool needs_defaults(const IrFunctions *methods, size_t count) {
    EACH(method, methods)
        if ((*method)->role == ROLE_CONSTRUCTOR && (*method)->parameters.count == count &&
            !is_copy_or_move(*method))
            return false;
    return count > 0;
}

// The method in a role that suits the arguments best; NULL if none does, or two do equally.
static IrFunction *choose_overload(const Use *use, IrType *type, IrRole role,
                                   const Operand *arguments, size_t count) {
    const IrFunctions *methods = ir_methods(use->engine->unit, type);
    bool takes_longer = role == ROLE_CONSTRUCTOR && needs_defaults(methods, count) &&
                        !ir_same_type(arguments[0].type, type);
    IrFunction *best = NULL;
    int best_score = 0;
    EACH(method, methods) {
        size_t wanted = (*method)->parameters.count;
        if ((*method)->role != role || wanted < count || (wanted > count && !takes_longer))
            continue;
        int score = suitability(*method, arguments, count);
        if (score >= best_score) {
            best = score > best_score ? *method : NULL;
            best_score = score;
        }
    }
    return best;
}

IrFunction *find_method(const Use *use, IrType *type, const char *name, size_t count) {
    const char *ending = arena_format(use->engine->arena, "::%s", name);
    const IrFunctions *methods = ir_methods(use->engine->unit, type);
    EACH(method, methods)
        if ((*method)->parameters.count >= count && text_ends_with((*method)->name, ending))
            return *method;
    return NULL;
}

IrFunction *find_replacement(const Use *use, const char *name) {
    typedef struct {
        Map by_name;
        bool is_known;
    } Replacements;
    static const char key;
    IrUnit *unit = use->engine->unit;
    Replacements *replacements = unit_attachment(use->engine, &key, sizeof *replacements);
    if (!replacements->is_known)
        EACH(function, &unit->functions)
            if (text_starts_with((*function)->name, "operator ") &&
                (*function)->parameters.count == 1)
                map_put_string(unit->arena, &replacements->by_name, (*function)->name, *function);
    replacements->is_known = true;
    return map_get_string(&replacements->by_name, name);
}

// What to pass for a parameter. A copy that the caller must destroy is put in `copy`.
static Value bind(const Use *use, const IrVariable *parameter, Operand argument, Operand *copy) {
    IrType *type = parameter_type(parameter);
    if (!parameter->is_reference && !parameter->by_value)
        return operand_as(use, argument, type);
    if (parameter->is_reference && argument.address.term && ir_same_type(type, argument.type))
        return argument.address;
    *copy = temporary(use, type);
    construct(use, *copy, &argument, 1);
    return copy->address;
}

Operand call_function(const Use *use, IrFunction *function, Value self, const Operand *arguments,
                      size_t count) {
    Engine *engine = use->engine;
    size_t wanted = function->parameters.count;
    Value *values = NEW_ARRAY(engine->arena, Value, wanted + 1);
    Operand *copies = NEW_ARRAY(engine->arena, Operand, wanted + 1);
    for (size_t index = 0; index < wanted; index++) {
        const IrVariable *parameter = function->parameters.items[index];
        Operand argument = index < count ? arguments[index] : operand(use, use->count);
        values[index] = bind(use, parameter, argument, &copies[index]);
    }
    Operand built = function->result ? temporary(use, function->return_type) : (Operand){0};
    Call call = {.function = function,
                 .site = use->call->site,
                 .result_address = built.address,
                 .self = self,
                 .arguments = values,
                 .count = wanted};
    engine_call(engine, &call);
    for (size_t index = wanted; index-- > 0;)
        if (copies[index].type)
            destroy(use, copies[index]);
    if (function->result)
        return moved(built);
    return operand_of(call.result,
                      call.result.term ? function->return_type : engine->unit->void_type);
}

static IrFunction *pointed_function(const Use *use, Operand pointer) {
    Targets targets;
    pointer_targets(use->engine, operand_value(use, pointer).term, &targets);
    return targets.count == 1 && targets.items[0].kind == TARGET_FUNCTION
               ? targets.items[0].function
               : NULL;
}

void run_unseen(const Use *use) {
    engine_call_unseen(use->engine, &(Call){.site = use->call->site});
}

Operand unwrapped(Operand callable) {
    if (is_named(callable.type, "cuda::*__return_type_wrapper") && template_type(callable.type, 1))
        callable.type = template_type(callable.type, 1);
    return callable;
}

Operand invoke(const Use *use, Operand callable, const Operand *arguments, size_t count) {
    callable = unwrapped(callable);
    IrFunction *function = NULL;
    if (is_pointer_like(callable.type))
        function = pointed_function(use, callable);
    else if (!callable.type->is_library)
        function = choose_overload(use, callable.type, ROLE_CALL_OPERATOR, arguments, count);
    use->engine->unit->lacks_body |= callable.type->has_unlisted_call_operator;
    if (function && (!function->self || callable.type->kind == TYPE_RECORD))
        return call_function(use, function, function->self ? callable.address : (Value){0},
                             arguments, count);
    abandon(use, callable);
    for (size_t index = 0; index < count; index++)
        abandon(use, arguments[index]);
    if (!callable.type->is_library || is_named(callable.type, "std::function std::_Bind*"))
        run_unseen(use);
    return operand(use, use->count);
}

Operand private_copy(const Use *use, Operand callable) {
    if (!use->engine->launch || !callable.address.term || callable.type->kind == TYPE_FUNCTION)
        return callable;
    Operand copy = temporary(use, callable.type);
    memory_copy_object(use->engine, copy.address.term, callable.address.term, callable.type, NULL);
    return copy;
}

static bool construct_library_object(const Use *use, Operand object, const Operand *arguments,
                                     size_t count) {
    Operand *operands = NEW_ARRAY(use->engine->arena, Operand, count + 1);
    operands[0] = object;
    for (size_t index = 0; index < count; index++)
        operands[index + 1] = arguments[index];
    return perform_member(use, "constructor", operands, count + 1);
}

static void copy_bytes(const Use *use, Operand object, Operand source) {
    Term size = size_of(use, object.type);
    touch(use, source.address, source.node, size, ACCESS_READ, running_side(use));
    if (object.address.term == source.address.term)
        return;
    touch(use, object.address, object.node, size, ACCESS_WRITE, running_side(use));
    memory_copy_object(use->engine, object.address.term, source.address.term, object.type, NULL);
}

bool copies_bytes(const Use *use, IrType *type) {
    Operand other = {.type = type, .address = value_of(use->engine->zero), .is_movable = true};
    return !type->is_library && !choose_overload(use, type, ROLE_CONSTRUCTOR, &other, 1);
}

static void leave_unknown(const Use *use, Operand object, const Operand *sources, size_t count) {
    for (size_t index = 0; index < count; index++) {
        Operand source = sources[index];
        source.is_const = !source.is_movable;
        abandon(use, source);
    }
    touch(use, object.address, object.node, size_of(use, object.type), ACCESS_WRITE,
          running_side(use));
}

void construct(const Use *use, Operand object, const Operand *arguments, size_t count) {
    if (ir_is_scalar(object.type)) {
        if (count && is_reference(object.type) && !is_reference(arguments[0].type) &&
            arguments[0].address.term)
            slot_write(use, object, 0, object.type, arguments[0].address);
        else if (count)
            slot_write(use, object, 0, object.type, operand_as(use, arguments[0], object.type));
        else
            memory_zero(use->engine, object.address.term, size_of(use, object.type));
        return;
    }
    bool is_copy = count == 1 && arguments[0].address.term &&
                   ir_same_type(object.type, arguments[0].type) &&
                   (!has_destructor(use, object.type) || copies_bytes(use, object.type));
    IrFunction *constructor =
        object.type->is_library
            ? NULL
            : choose_overload(use, object.type, ROLE_CONSTRUCTOR, arguments, count);
    if (constructor) {
        call_function(use, constructor, object.address, arguments, count);
    } else if (is_copy) {
        copy_bytes(use, object, arguments[0]);
    } else if (!construct_library_object(use, object, arguments, count)) {
        use->engine->unit->lacks_body |= object.type->has_unlisted_constructors;
        leave_unknown(use, object, arguments, count);
    }
}

void assign(const Use *use, Operand object, Operand source) {
    if (ir_is_scalar(object.type)) {
        construct(use, object, &source, 1);
    } else if (source.address.term && ir_same_type(object.type, source.type) &&
               !has_destructor(use, object.type)) {
        copy_bytes(use, object, source);
    } else if (!perform_member(use, "operator=", (Operand[]){object, source}, 2)) {
        if (has_destructor(use, object.type))
            abandon(use, object);
        leave_unknown(use, object, &source, 1);
    }
}

void destroy(const Use *use, Operand object) {
    if (object.type->kind == TYPE_RECORD)
        engine_destroy(use->engine, object.address.term, object.type, use->call->site);
}

typedef struct {
    const Use *use;
    void (*step)(const Use *use, Term index, void *context);
    Term index;
    void *context;
} Repetition;

static void take_step(Engine *engine, void *context) {
    (void)engine;
    const Repetition *repetition = context;
    repetition->step(repetition->use, repetition->index, repetition->context);
}

void repeat(const Use *use, Term count, void (*step)(const Use *use, Term index, void *context),
            void *context) {
    Engine *engine = use->engine;
    if (is_few(count)) {
        for (int64_t index = 0; index < count->value && state_is_live(&engine->state); index++)
            step(use, term_constant(use->terms, index), context);
        return;
    }
    int64_t most = count ? state_range(engine, count).high : INT64_MAX;
    Term index = term_unknown(
        engine, (Range){0, most > 0 && most < INT64_MAX ? most - 1 : INT64_MAX}, "index");
    engine_repeat(engine, take_step, &(Repetition){use, step, index, context});
}
