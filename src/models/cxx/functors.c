// A library's bodies are never read, so the arguments of a function object are worked out from its
// own parameters. That serves the models of parallel loops, and libraries that have no model.
#include "models/cxx/functors.h"

#include "base/text.h"
#include "models/cxx/calls.h"
#include "models/cxx/objects.h"

static bool is_updated(const IrVariable *parameter) {
    return parameter->is_reference && !parameter->is_rvalue && !parameter->type->const_target;
}

static bool takes_index(const IrVariable *parameter) {
    return parameter_type(parameter)->kind == TYPE_INTEGER && !is_updated(parameter);
}

const IrVariable *functor_index_parameter(const IrFunction *method, size_t position) {
    EACH(parameter, &method->parameters)
        if (takes_index(*parameter) && position-- == 0)
            return *parameter;
    return NULL;
}

static const IrType *tag_of(const IrFunction *method) {
    const IrType *type =
        method->parameters.count ? parameter_type(method->parameters.items[0]) : NULL;
    return type && type->kind == TYPE_RECORD && !type->is_library && type->size <= 1 ? type : NULL;
}

// 0 if it wants a tag that is not on offer.
static int suitability(const IrFunction *method, const Offer *offer) {
    const IrType *tag = tag_of(method);
    bool has_tag = false, accumulates = false;
    EACH(argument, &offer->given.type->template_arguments)
        has_tag |= tag && argument->type && ir_same_type(argument->type, tag);
    size_t indices = 0;
    EACH(parameter, &method->parameters) {
        indices += takes_index(*parameter);
        accumulates |= is_updated(*parameter) || parameter_type(*parameter)->kind == TYPE_POINTER;
    }
    if (tag && !has_tag)
        return 0;
    return 1 + (4 * has_tag) + (2 * (indices == offer->index_count)) +
           (accumulates == offer->accumulates);
}

static bool offers_tag(const Offer *offer) {
    EACH(argument, &offer->given.type->template_arguments)
        if (argument->type && argument->type->kind == TYPE_RECORD && !argument->type->is_library)
            return true;
    return false;
}

IrFunction *functor_choose(const Use *use, Operand functor, const Offer *offer) {
    IrUnit *unit = use->engine->unit;
    IrFunction *best = NULL;
    int best_score = 0;
    if (is_users_functor(unit, functor.type)) {
        const IrFunctions *methods = ir_methods(unit, functor.type);
        EACH(method, methods) {
            int score = (*method)->role == ROLE_CALL_OPERATOR ? suitability(*method, offer) : 0;
            best = score > best_score ? *method : best;
            best_score = score > best_score ? score : best_score;
        }
        // The right one may be a template, which only the library's own code instantiates.
        bool may_be_hidden = !best || (offers_tag(offer) && !tag_of(best));
        unit->lacks_body |= may_be_hidden;
    }
    if (best)
        return best;
    record_gap(use->engine, GAP_UNKNOWN, use->call->site, NULL,
               "the function that '%s' is given is not run", use->call->function->name);
    abandon(use, functor);
    run_unseen(use);
    return NULL;
}

void functor_call(const Use *use, Operand functor, IrFunction *method, const Offer *offer) {
    Operand *arguments = NEW_ARRAY(use->engine->arena, Operand, method->parameters.count + 1);
    size_t count = 0, used = 0;
    EACH(parameter, &method->parameters) {
        IrType *type = parameter_type(*parameter);
        if (takes_index(*parameter) && used < offer->index_count)
            arguments[count++] = operand_of(value_of(offer->indices[used++]), type);
        else if (ir_same_type(type, offer->given.type))
            arguments[count++] = offer->given;
        else
            arguments[count++] = operand_unknown(use, type);
    }
    call_function(use, method, method->self ? functor.address : (Value){0}, arguments, count);
}

static bool may_be_managed(const Use *use, IrType *type) {
    return find_method(use, type, "operator new", 1) || find_replacement(use, "operator new");
}

// A lambda that names a member captures `this`. An object whose class does nothing to be elsewhere
// is nearly always in host memory, even though its maker is not in sight.
void functor_place_object(const Use *use, Operand functor) {
    Engine *engine = use->engine;
    EACH(field, &functor.type->fields) {
        IrType *type = (*field)->type;
        if (!text_equal((*field)->name, "this") || type->kind != TYPE_POINTER)
            continue;
        Term address = term_offset(use->terms, functor.address.term, (*field)->offset);
        Region *region = region_edit(
            engine, pointer_region(engine, memory_read(engine, address, type).term, NULL));
        if (region && region->kind == REGION_UNKNOWN && !region->space &&
            !may_be_managed(use, type->element) && heuristic(engine, "captured-this-is-on-host")) {
            region->space = SPACE_HEAP;
            region->presumption = "the lambda captures 'this', and nothing shows that the object "
                                  "is in memory that the device can reach";
            region->site.location = (*field)->location;
        }
    }
}

// It stands for the library's kernel, whose one parameter is the functor.
static IrFunction *invent_kernel(const Use *use, Operand functor, const IrFunction *method) {
    IrUnit *unit = use->engine->unit;
    IrFunction *kernel = NEW(unit->arena, IrFunction);
    *kernel = (IrFunction){.name = use->call->function->name,
                           .location = method->location,
                           .return_type = unit->void_type,
                           .on_device = true,
                           .body_known = true};
    IrVariable *parameter =
        ir_local(unit, kernel, "", ir_pointer_to(unit, functor.type), method->location);
    parameter->by_value = true;
    PUSH(unit->arena, &kernel->parameters, parameter);
    return kernel;
}

typedef struct {
    const Use *use;
    Operand functor;
    void (*thread)(const Use *use, Operand functor, void *context);
    void *context;
} Threads;

static void run_thread(Engine *engine, void *context) {
    const Threads *threads = context;
    Use use = *threads->use;
    use.engine = engine;
    threads->thread(&use, private_copy(&use, threads->functor), threads->context);
}

void functor_launch(const Use *use, Operand functor, const IrFunction *method, Launch launch,
                    void (*thread)(const Use *use, Operand functor, void *context), void *context) {
    Engine *engine = use->engine;
    if (!launch.may_be_on_host)
        functor_place_object(use, functor);
    Operand copy = temporary(use, functor.type);
    memory_copy_object(engine, copy.address.term, functor.address.term, functor.type, NULL);
    IrLoop *loops = launch.kernel ? launch.kernel->loops : NULL;
    launch.kernel = invent_kernel(use, functor, method);
    launch.kernel->loops = loops;
    launch.arguments = arena_copy(engine->arena, &copy.address, sizeof(Value));
    launch.count = 1;
    launch.node = use->call->node;
    launch.site = use->call->site;
    launch.shared_bytes = value_of(engine->zero);
    launch.stream = value_unknown(engine, address_type(use), "stream");
    launch.is_library = true;
    for (int axis = 0; axis < 3; axis++) {
        launch.grid[axis].term = launch.grid[axis].term ? launch.grid[axis].term : engine->one;
        launch.block[axis].term = launch.block[axis].term ? launch.block[axis].term : engine->one;
    }
    engine_launch(engine, &launch, run_thread, &(Threads){use, copy, thread, context});
    memory_release(engine, copy.address.term->symbol->region, engine->one, use->call->site);
}

// Libraries with no model

// The user's function object that a type is, or that a library's iterator or wrapper holds, if it
// can run on the device; or NULL.
static IrType *device_functor(IrUnit *unit, IrType *type) {
    if (!type || type->kind != TYPE_RECORD)
        return NULL;
    if (!type->is_library) {
        const IrFunction *method = ir_method(unit, type, ROLE_CALL_OPERATOR);
        return (method ? method->on_device : type->has_unlisted_call_operator) ? type : NULL;
    }
    IrType *held = NULL;
    EACH(argument, &type->template_arguments)
        held = held ? held : device_functor(unit, argument->type);
    return held;
}

static void call_with_unknowns(const Use *use, Operand functor, void *method) {
    functor_call(use, functor, method, &(Offer){.given = operand(use, use->count)});
}

// One thread calls each operator once. The library may keep the functor for later, so the memory
// that it reaches may be written meanwhile. False if there is no operator to call.
static bool run_supposed(const Use *use, Operand functor) {
    bool has_run = false;
    memory_escape(use->engine, functor.address.term);
    const IrFunctions *methods = ir_methods(use->engine->unit, functor.type);
    EACH(method, methods) {
        if ((*method)->role != ROLE_CALL_OPERATOR || !(*method)->on_device)
            continue;
        Launch launch = {.is_supposed = true,
                         .may_be_on_host = (*method)->on_host && !use->call->function->is_kernel};
        functor_launch(use, functor, *method, launch, call_with_unknowns, *method);
        has_run = true;
    }
    return has_run;
}

void library_runs_functors(Engine *engine, const Call *call) {
    const IrFunction *function = call->function;
    // The host's standard library launches nothing.
    if (!engine->launch && text_starts_with(function->name, "std::"))
        return;
    Use use = {.engine = engine, .terms = engine->terms, .call = call};
    for (size_t index = 0; index < function->parameters.count && index < call->count; index++) {
        IrType *given = function->parameters.items[index]->type->element;
        IrType *functor = device_functor(engine->unit, given);
        if (!functor)
            continue;
        bool has_run = !engine->launch && functor == given &&
                       run_supposed(&use, operand_at(call->arguments[index].term, functor));
        IrFunction *method = ir_method(engine->unit, functor, ROLE_CALL_OPERATOR);
        // Thrust's and CUB's bodies take long to read, and their functors seldom hold pointers.
        engine->unit->lacks_body |= !method && functor == given && functor->is_closure &&
                                    !name_matches(function->name, "thrust::* cub::* cuda::*");
        record_gap(engine, GAP_UNKNOWN,
                   method ? (Site){call->site.location, method, &call->site} : call->site, NULL,
                   has_run ? "no model says how '%s' calls the function object that it is given"
                           : "no model runs the function object that '%s' is given",
                   function->name);
    }
}
