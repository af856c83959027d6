// Writes the script of a kernel (engine/script.h). The thread stays symbolic, and everything else
// is made as concrete as it can be. An unknown gets a value when a loop that orders threads needs
// one, or else at the end: the smallest that lets the code do its work and passes its checks.
#include "engine/execute/loop.h"

// What the kernel itself has lost, such as a parity, is not free to be chosen.
static bool is_sampled_atom(const Script *script, Term term) {
    const Region *region = term->kind == TERM_SYMBOL ? term->symbol->region : NULL;
    bool is_optional = script->has_sizes && region && region->kind == REGION_UNKNOWN;
    unsigned varying = DEPENDS_THREAD | DEPENDS_ITERATION | DEPENDS_PER_THREAD | DEPENDS_PER_BLOCK |
                       (is_optional ? 0 : DEPENDS_ADDRESS);
    bool is_leapt = script->leap_term && term->kind == TERM_SYMBOL && term->id > script->leap_term;
    return term->symbol && !is_leapt && (term->depends & DEPENDS_OPAQUE) && !(term->depends & varying) &&
           (term->id < script->first_term || !term->symbol->is_lost);
}

static void add_unbound(const Engine *engine, const Script *script, Term term, TermList *atoms) {
    int64_t value;
    if (!term || !(term->depends & DEPENDS_OPAQUE))
        return;
    if (!term->symbol)
        for (size_t index = 0; index < term->count; index++)
            add_unbound(engine, script, term->operands[index], atoms);
    else if (is_sampled_atom(script, term) && !term_value(&script->sample, term, &value) &&
             !term_contains_any(term, atoms))
        PUSH(engine->arena, atoms, term);
}

static int64_t nearest_in(Range range, int64_t value) {
    return value < range.low ? range.low : value > range.high ? range.high : value;
}

// Gives all the atoms one value, or the nearest that each can have. False if that fails a check.
static bool bind_all(const Engine *engine, Script *script, const TermList *atoms, int64_t value,
                     Term facts) {
    EACH(atom, atoms)
        PUSH(engine->arena, &script->sample, (Binding){*atom, nearest_in((*atom)->range, value)});
    int64_t holds;
    return !term_value(&script->sample, facts, &holds) || holds;
}

// For how many values of `count`, from 0 and up to `most`, the first thread passes a condition.
static int rounds_passed(const Engine *engine, Script *script, Term condition, Term count,
                         int most) {
    int rounds = 0;
    for (bool passes = true; passes && rounds < most; rounds += passes) {
        PUSH(engine->arena, &script->sample, (Binding){count, rounds});
        passes = witness_value(&script->sample, condition);
        script->sample.count--;
    }
    return rounds;
}

// Binds the unknowns of `subject` so that a condition holds for as many rounds as it can.
static void choose(const Engine *engine, Script *script, Term subject, Term condition, Term facts,
                   Term count, int rounds) {
    TermList atoms = {0};
    add_unbound(engine, script, subject, &atoms);
    size_t bound = script->sample.count;
    int64_t best = 0;
    int best_rounds = -1;
    int64_t least = script->has_sizes ? TRIED_SIZE : count ? 1 : WARP_SIZE;
    for (int64_t value = least; atoms.count && best_rounds < rounds;) {
        int passed = bind_all(engine, script, &atoms, value, facts)
                         ? rounds_passed(engine, script, condition, count, rounds)
                         : -1;
        script->sample.count = bound;
        if (passed > best_rounds) {
            best = value;
            best_rounds = passed;
        }
        if (!value)
            break;
        value = value == LARGEST_SCRIPTED_SIZE ? 0 : 2 * value;
    }
    if (best_rounds >= 0)
        bind_all(engine, script, &atoms, best, facts);
}

static void complete_sample(const Engine *engine, Script *script) {
    Term last = NULL;
    EACH(step, &script->steps) {
        Parts parts = term_conjuncts(&step->guard);
        for (size_t index = 0;
             step->guard != last && step->kind != STEP_TRAP && index < parts.count; index++)
            choose(engine, script, parts.items[index], parts.items[index], step->facts, NULL, 1);
        last = step->kind == STEP_TRAP ? last : step->guard;
    }
    EACH(step, &script->steps) {
        choose(engine, script, step->barrier, engine->one, step->facts, NULL, 1);
        if (step->barrier)
            choose(engine, script, step->amount, engine->one, step->facts, NULL, 1);
    }
}

typedef struct {
    Terms *terms;
    const Valuation *sample;
} Replacement;

static Term replace_sampled(Term term, void *context) {
    const Replacement *replacement = context;
    int64_t value;
    if (term->symbol && term_value(replacement->sample, term, &value))
        return term_constant(replacement->terms, value);
    return term->depends & DEPENDS_OPAQUE ? NULL : term;
}

static Term with_sample(Terms *terms, const Valuation *sample, Term term) {
    return sample->count ? term_rewrite(terms, term, replace_sampled, &(Replacement){terms, sample})
                         : term;
}

Term sampled_value(Engine *engine, Term term) {
    if (engine->script->has_sizes && !engine->muted)
        choose(engine, engine->script, term, engine->one, engine->state.facts, NULL, 1);
    return with_sample(engine->terms, &engine->script->sample, term);
}

void script_access(Engine *engine, Access access) {
    engine->script->polls += access.is_volatile || access.is_atomic;
    if ((access.kind & ACCESS_READ) &&
        map_get_pointer(&engine->script->results, access.pointer.term))
        engine_step(engine, (Step){.kind = STEP_USE_RESULT,
                                   .site = access.site,
                                   .address = access.pointer.term});
    if (!(access.pointer.term->depends & DEPENDS_ADDRESS) || !mentions_shared(access.pointer.term))
        return;
    access.launch = engine->launch;
    access.indexings = engine->run->indexings;
    access.target.region = pointer_region(engine, access.pointer.term, &access.target.offset);
    access.call = access.call ? arena_copy(engine->arena, access.call, sizeof(Call)) : NULL;
    engine_step(engine, (Step){.kind = STEP_ACCESS,
                               .site = access.site,
                               .address = access.pointer.term,
                               .amount = access.bytes.term,
                               .queue = access.is_asynchronous ? QUEUE_COPIES : QUEUE_NONE,
                               .access_kind = access.kind,
                               .access = arena_copy(engine->arena, &access, sizeof access)});
}

bool *loop_orders_threads(const Engine *engine, const IrNode *loop) {
    return engine_attachment(engine, loop, sizeof(bool));
}

// A ring must go round twice to show a wrong parity, and once to show a missing wait. Gives the
// rounds to follow, which are no more than that if the loop is too long to finish anyway.
static int choose_rounds(Engine *engine, Loop *loop) {
    Term count = term_symbol(engine->terms, (Symbol){.depends = DEPENDS_ITERATION | DEPENDS_LOOSE,
                                                     .range = {0, INT32_MAX}});
    Term condition = loop_peek(engine, loop, count);
    Script *script = engine->script;
    int rounds = script->has_exact_sync ? 2 * SCRIPTED_ROUNDS : SCRIPTED_ROUNDS;
    bool is_counted = term_contains(condition, count);
    if (is_counted)
        choose(engine, script, condition, condition, engine->state.facts, count, rounds);
    if (term_is_lost(sampled_value(engine, condition))) {
        script->needs_sizes |= !script->has_sizes && !script->is_unfinished;
        if (is_counted || script->needs_sizes)
            return 0;
    }
    if (!is_counted)
        return script->has_sizes && !script->has_exact_sync ? SCRIPTED_OPEN_ROUNDS
                                                            : MAX_SCRIPTED_ROUNDS;
    return rounds_passed(engine, script, condition, count, MAX_SCRIPTED_ROUNDS) <
                   MAX_SCRIPTED_ROUNDS
               ? MAX_SCRIPTED_ROUNDS
               : rounds + PEELED;
}

static void cut(Engine *engine, const Loop *loop, const char *reason) {
    engine_step(engine, (Step){.kind = STEP_CUT,
                               .site = engine_site(engine, loop->node->location),
                               .reason = reason});
    engine->state.guard = engine->zero;
    engine->script->is_unfinished = true;
}

static void summarize_quietly(Engine *engine, Loop *loop) {
    engine->muted++;
    loop_summarize(engine, loop);
    engine->muted--;
}

// The rest of a loop that orders nothing only has to leave the right state behind.
static void skip_rest(Engine *engine, Loop *loop, const Script *before) {
    Script *script = engine->script;
    Site site = engine_site(engine, loop->node->location);
    size_t orderings = engine->launch->run->orderings, accesses = script->accesses;
    Term guard = engine->state.guard;
    summarize_quietly(engine, loop);
    if (script->accesses != accesses && !script->skipped)
        script->skipped = arena_copy(engine->arena, &site, sizeof site);
    if (engine->launch->run->orderings != orderings || script->polls != before->polls) {
        engine->state.guard = guard;
        cut(engine, loop, "this loop may wait for other threads");
    } else if (script->steps.count != before->steps.count) {
        engine_step(engine, (Step){.kind = STEP_WARP, .site = site});
    }
}

// Whether all threads that enter a loop meet in it, at no barrier but the block's own.
static bool can_leap(const Engine *engine, const Script *before, Term guard) {
    const Script *script = engine->script;
    for (size_t index = before->steps.count; index < script->steps.count; index++)
        if (is_plain_block_step(&script->steps.items[index]))
            return !script->has_exact_sync && !script->needs_sizes && engine->run->steps_left > 0 &&
                   !(term_other_conjuncts(engine->terms, engine->state.guard, guard)->depends &
                     (DEPENDS_THREAD | DEPENDS_PER_THREAD));
    return false;
}

// Such barriers have no phases to lose count of. So the script can go on after the loop, with all
// that the iterations so far have begun taken to be over.
static void leap_over_rest(Engine *engine, Loop *loop) {
    Site site = engine_site(engine, loop->node->location);
    Step step = {.kind = STEP_COMMIT, .site = site, .queue = QUEUE_COPIES, .amount = engine->zero};
    engine_step(engine, step);
    step.kind = STEP_WAIT_GROUPS;
    engine_step(engine, step);
    engine_barrier(engine, SCOPE_BLOCK, &(Call){.site = site});
    if (!engine->script->leap_term) {
        engine->script->leap_term = term_unknown(engine, ANY_INTEGER, NULL)->id;
        engine->script->leap_step = engine->script->steps.count;
    }
    summarize_quietly(engine, loop);
    engine->script->is_unfinished = true;
    if (!engine->script->skipped)
        engine->script->skipped = arena_copy(engine->arena, &site, sizeof site);
}

void script_loop(Engine *engine, Loop *loop) {
    const Script before = *engine->script;
    size_t orderings = engine->launch->run->orderings;
    int64_t steps = engine->run->steps_left;
    Term guard = engine->state.guard;
    int most = *loop_orders_threads(engine, loop->node) ? choose_rounds(engine, loop)
                                                        : MAX_SCRIPTED_ROUNDS;
    for (; state_is_live(&engine->state); loop->unrolled++) {
        bool orders =
            engine->launch->run->orderings != orderings || *loop_orders_threads(engine, loop->node);
        int64_t allowed = orders                                        ? SCRIPTED_LOOP_STEPS
                          : engine->script->accesses != before.accesses ? MAX_UNROLLED_STEPS
                                                                        : QUIET_LOOP_STEPS;
        bool is_open = loop->unrolled >= (orders ? 2 * SCRIPTED_ROUNDS : PEELED) &&
                       (term_other_conjuncts(engine->terms, engine->state.guard, guard)->depends &
                        DEPENDS_OPAQUE);
        bool is_spent = steps - engine->run->steps_left > allowed || engine->run->steps_left <= 0 ||
                        loop->unrolled >= most;
        if (!(is_open || is_spent) ||
            (!loop->node->body_first &&
             state_decide(engine, loop_peek(engine, loop, NULL)) == NEVER &&
             loop->unrolled <= MAX_SCRIPTED_ROUNDS))
            loop_iterate(engine, loop);
        else if (orders && can_leap(engine, &before, guard))
            return leap_over_rest(engine, loop);
        else if (orders)
            cut(engine, loop, "only the first iterations of this loop are followed");
        else
            return skip_rest(engine, loop, &before);
    }
}

// A kernel with launch bounds is nearly always launched with that many threads. Gives 0 if no
// number is safe to try.
static int64_t threads_to_try(const Engine *engine, const Launch *launch) {
    if (launch->kernel->max_threads || term_is_constant(thread_count(engine, launch)))
        return launch->kernel->max_threads;
    bool is_line = term_is(launch->block[1].term, 1) && term_is(launch->block[2].term, 1);
    const Symbol *width = launch->block[0].term->symbol;
    // Barriers of the kernel's own count on the whole block, unless any size may be asked for.
    if (launch->run->has_exact_sync)
        return is_line && !launch->is_assumed && width && !width->is_lost ? TRIED_BLOCK : 0;
    // The first warps of a block race among themselves as they would with the others there.
    return is_line || launch->run->moves_matrices ? TRIED_PART_OF_BLOCK : 0;
}

// The rows of a block are taken to be warps.
static bool settle_block(const Engine *engine, Launch *launch) {
    int64_t threads = threads_to_try(engine, launch);
    int unknown = 0;
    for (int axis = 0; axis < 3; axis++) {
        Term extent = launch->block[axis].term;
        unknown += !term_is_constant(extent);
        threads /= term_is_constant(extent) && extent->value > 0 ? extent->value : 1;
    }
    for (int axis = 0; axis < 3; axis++) {
        if (term_is_constant(launch->block[axis].term))
            continue;
        int64_t extent = --unknown ? (axis ? 1 : WARP_SIZE) : threads;
        threads /= extent ? extent : 1;
        launch->block[axis] = value_constant(engine, extent);
    }
    int64_t count = thread_count(engine, launch)->value;
    return count > 0 && count <= MAX_BLOCK_THREADS;
}

// A kernel that does not know of clusters gets a script for one block.
static bool settle_cluster(const Engine *engine, Launch *launch) {
    bool is_plain = !launch->is_assumed && launch->is_cooperative != MAYBE;
    int64_t blocks = 1;
    for (int axis = 0; axis < 3; axis++) {
        Term *extent = &launch->cluster[axis];
        if (launch->kernel->cluster[axis])
            *extent = term_constant(engine->terms, launch->kernel->cluster[axis]);
        if (!launch->run->uses_cluster || (!*extent && is_plain))
            *extent = engine->one;
        if (!term_is_constant(*extent) || (*extent)->value < 1 ||
            (*extent)->value > MAX_SCRIPTED_BLOCKS)
            return false;
        blocks *= (*extent)->value;
    }
    return blocks <= MAX_SCRIPTED_BLOCKS;
}

static const char *refusal(Engine *engine, Launch *copy, int64_t spent) {
    if (spent > SCRIPT_STEPS)
        return "other launches of this kernel have used up the steps for it";
    if (!settle_block(engine, copy))
        return "the size of the block is not known";
    return settle_cluster(engine, copy) ? NULL : "the size of the cluster is not known";
}

static bool has_choice(Term term) {
    return term->kind == TERM_CHOICE || (term->kind == TERM_WRAP && has_choice(term->operands[0]));
}

static bool is_number(const Launch *launch, size_t index) {
    const IrVariables *parameters = &launch->kernel->parameters;
    return index < parameters->count && parameters->items[index]->type->kind == TYPE_INTEGER &&
           launch->arguments[index].term;
}

// Arithmetic on many unknowns outgrows a term, so they get their values before the kernel runs.
static void give_sizes(Engine *engine, Script *script, Launch *launch, Term facts) {
    Value *arguments = arena_copy(engine->arena, launch->arguments, launch->count * sizeof(Value));
    const IrVariables *parameters = &launch->kernel->parameters;
    for (size_t index = 0; index < launch->count && index < parameters->count; index++) {
        Term term = arguments[index].term;
        if (is_number(launch, index)) {
            choose(engine, script, term, engine->one, facts, NULL, 1);
            term = with_sample(engine->terms, &script->sample, term);
            arguments[index] = value_constant(engine, nearest_in(term->range, TRIED_SIZE));
        } else if (term && parameters->items[index]->type->kind == TYPE_POINTER &&
                   !pointer_region(engine, term, NULL) && !term_is_constant(term)) {
            arguments[index] = unknown_argument(engine, parameters->items[index]);
        }
    }
    launch->arguments = arguments;
    for (int axis = 0; axis < 3; axis++) {
        Term extent = with_sample(engine->terms, &script->sample, launch->grid[axis].term);
        launch->grid[axis] = value_of(term_is_constant(extent) ? extent : launch->cluster[axis]);
    }
    script->has_guessed_shape = true;
}

static bool has_lost_guard(const Engine *engine, const Script *script) {
    Term last = NULL;
    size_t count = script->leap_term ? script->leap_step : script->steps.count;
    for (const Step *step = script->steps.items; count--; step++) {
        if (step->kind < STEP_COMMIT || step->guard == last)
            continue;
        last = step->guard;
        if (!(last->depends & DEPENDS_PER_THREAD) &&
            term_is_lost(with_sample(engine->terms, &script->sample, last)))
            return true;
    }
    return false;
}

// `model` has its block and its cluster settled.
static Script *script_for(Engine *engine, const Launch *model, Term facts, bool has_sizes,
                          int64_t *spent) {
    Launch *launch = arena_copy(engine->arena, model, sizeof *model);
    Script *script = NEW(engine->arena, Script);
    *script = (Script){.launch = launch,
                       .has_sizes = has_sizes,
                       .has_exact_sync = model->run->has_exact_sync,
                       .first_term = term_unknown(engine, ANY_INTEGER, NULL)->id};
    // A grid that is an unknown of its own, or has a cap, would otherwise grow with the work that
    // it strides over.
    for (int axis = 0; axis < 3; axis++) {
        Term extent = launch->grid[axis].term;
        if (launch->is_assumed ? is_sampled_atom(script, extent) : has_choice(extent)) {
            launch->grid[axis] = value_of(launch->cluster[axis]);
            script->has_guessed_shape = true;
        }
    }
    if (has_sizes)
        give_sizes(engine, script, launch, facts);
    *spent += run_for_script(engine, launch, facts, script);
    if (!has_sizes && (script->needs_sizes || has_lost_guard(engine, script)))
        return script_for(engine, model, facts, true, spent);
    *spent += SCRIPT_STEPS / MAX_SCRIPTS;
    complete_sample(engine, script);
    return script;
}

// Sizes that make a loop too long hide all that comes after it. False if there are none.
static bool forget_large_numbers(Engine *engine, Launch *launch) {
    const IrVariables *parameters = &launch->kernel->parameters;
    Value *arguments = arena_copy(engine->arena, launch->arguments, launch->count * sizeof(Value));
    bool has_any = false;
    for (size_t index = 0; index < launch->count; index++) {
        Term number = arguments[index].term;
        if (!is_number(launch, index) || !term_is_constant(number) ||
            number->value < MAX_SCRIPTED_ROUNDS)
            continue;
        arguments[index] = value_of(
            term_unknown(engine, (Range){1, number->value}, parameters->items[index]->name));
        has_any = true;
    }
    launch->arguments = arguments;
    return has_any;
}

// Launches that differ only in their buffers and their unknowns would get the same script.
static bool is_new_script(const Engine *engine, const Launch *launch) {
    static const char name = 0;
    VECTOR(int64_t) key = {0};
    PUSH(engine->arena, &key, (intptr_t)launch->kernel);
    for (size_t index = 0; index < launch->count + 6; index++) {
        Term term = index < 3   ? launch->block[index].term
                    : index < 6 ? launch->cluster[index - 3]
                                : launch->arguments[index - 6].term;
        PUSH(engine->arena, &key, term_is_constant(term) ? term->value : INT64_MIN);
    }
    return map_add(engine->unit->arena, unit_attachment(engine, &name, sizeof(Map)), key.items,
                   key.count * sizeof *key.items);
}

void write_script(Engine *engine, Launch *launch, Term facts, int64_t steps) {
    KernelRun *run = launch->run;
    bool is_needed = run->has_exact_sync || run->has_fragments;
    // A run that is past its budget unrolls no loops, and loses the addresses of most tiles.
    bool is_useful = run->has_copies || (run->moves_matrices && steps > KERNEL_STEPS);
    if (engine->muted || !(is_needed || is_useful) || !is_new_script(engine, launch))
        return;
    // The instantiations of a template share a budget.
    Location definition = launch->kernel->location;
    const char *text = ir_file_text(engine->unit, definition);
    int64_t *spent =
        unit_attachment(engine, text ? text + definition.offset : definition.file, sizeof *spent);
    Launch model = *launch;
    const char *reason =
        steps > SCRIPT_STEPS ? "the kernel is too long" : refusal(engine, &model, *spent);
    if (reason) {
        if (is_needed)
            record_gap(engine, GAP_PRECISION, (Site){.function = launch->kernel}, NULL,
                       "its barriers and asynchronous operations are not checked, since %s",
                       reason);
        return;
    }
    Script *script = script_for(engine, &model, facts, false, spent);
    script->has_guessed_shape |= !term_is_constant(thread_count(engine, launch));
    if (script->is_unfinished && forget_large_numbers(engine, &model)) {
        Script *shorter = script_for(engine, &model, facts, false, spent);
        shorter->has_guessed_shape = true;
        script->shorter = shorter;
    }
    run->script = script;
}
