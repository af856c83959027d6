// What a class is made of: its bases, members and methods, and what copying or destroying it takes.
// A library's class is only looked into as far as the user's code needs.
#include "base/text.h"
#include "cuda/lower/lowering.h"

#include <string.h>

static RecordMember make_member(Lowering *lowering, CXType record, CXCursor cursor) {
    RecordMember member = {NEW(lowering->arena, IrField), cursor, clang_getNullCursor(), 0, 0};
    CXType type = clang_getCursorType(cursor);
    *member.field = (IrField){.name = "",
                              .type = type_of_cursor(lowering, cursor),
                              .location = span_of_name(lowering, cursor),
                              .is_base = cursor.kind == CXCursor_CXXBaseSpecifier,
                              .is_virtual = clang_isVirtualBase(cursor),
                              .is_reference = cursor_type_is_reference(type)};
    if (member.field->is_base) {
        member.field->offset = cursor_base_offset(record, cursor);
        return member;
    }
    long long bits = clang_Cursor_getOffsetOfField(cursor);
    member.field->offset = bits > 0 ? bits / 8 : 0;
    member.field->is_mutable = clang_CXXField_isMutable(cursor);
    member.is_bit_field = clang_Cursor_isBitField(cursor);
    member.is_anonymous = clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(type));
    if (!member.is_anonymous)
        member.field->name = cursor_name(lowering->arena, cursor);
    return member;
}

const RecordMembers *record_members(Lowering *lowering, IrType *type) {
    Record *record = type->source;
    if (!record->members_begun && type->size) {
        record->members_begun = true;
        Cursors parts[] = {cursor_bases(lowering->arena, record->type),
                           cursor_fields(lowering->arena, record->type)};
        for (size_t part = 0; part < COUNT_OF(parts); part++)
            EACH(cursor, &parts[part])
                PUSH(lowering->arena, &record->members,
                     make_member(lowering, record->type, *cursor));
        EACH(member, &record->members) {
            IrField *field = member->field;
            field->link_name = link_name_of_part(
                type->link_name, field->is_base ? field->type->name : field->name, field->offset);
        }
        record->members_known = true;
    }
    return &record->members;
}

const Cursors *record_methods(Lowering *lowering, IrType *type) {
    Record *record = type->source;
    if (!record->methods_known && type->size) {
        record->methods_known = true;
        record->methods = cursor_methods(lowering->arena, record->type);
        const Cursors *instantiated =
            map_get_pointer(&lowering->member_templates, cursor_type_identity(record->type));
        if (instantiated)
            EACH(method, instantiated)
                PUSH(lowering->arena, &record->methods, *method);
        record->stand_ins = cursor_stand_in_methods(lowering->arena, record->type);
    }
    return &record->methods;
}

const RecordMember *record_member(Lowering *lowering, IrType *type, CXCursor field) {
    const RecordMembers *members = record_members(lowering, type);
    EACH(member, members)
        if (cursor_same(member->cursor, field))
            return member;
    return NULL;
}

Cursors record_lookup(Lowering *lowering, IrType *type, const char *name) {
    Cursors found = {0};
    if (type->kind != TYPE_RECORD)
        return found;
    const Cursors *methods = record_methods(lowering, type);
    EACH(method, methods)
        if (cursor_is_named(*method, name))
            PUSH(lowering->arena, &found, *method);
    const RecordMembers *members = record_members(lowering, type);
    EACH(member, members)
        if (member->field->is_base && !found.count)
            found = record_lookup(lowering, member->field->type, name);
    return found;
}

bool record_path(Lowering *lowering, IrType *from, const IrType *to, FieldPath *path) {
    if (from->kind != TYPE_RECORD || to->kind != TYPE_RECORD)
        return false;
    if (ir_same_type(from, to))
        return true;
    const RecordMembers *members = record_members(lowering, from);
    EACH(member, members) {
        if (!member->field->is_base && !member->is_anonymous)
            continue;
        PUSH(lowering->arena, path, member->field);
        if (record_path(lowering, member->field->type, to, path))
            return true;
        path->count--;
    }
    return false;
}

SpecialMember record_special_kind(CXCursor method) {
    if (method.kind == CXCursor_Destructor)
        return SPECIAL_DESTRUCTOR;
    if (clang_CXXConstructor_isDefaultConstructor(method))
        return SPECIAL_DEFAULT;
    if (clang_CXXConstructor_isCopyConstructor(method))
        return SPECIAL_COPY;
    if (clang_CXXConstructor_isMoveConstructor(method))
        return SPECIAL_MOVE;
    if (clang_CXXMethod_isCopyAssignmentOperator(method))
        return SPECIAL_COPY_ASSIGNMENT;
    return clang_CXXMethod_isMoveAssignmentOperator(method) ? SPECIAL_MOVE_ASSIGNMENT
                                                            : SPECIAL_COUNT;
}

// Array bounds, widths and template arguments are children of a field too.
CXCursor record_default_initializer(Lowering *lowering, const RecordMember *member) {
    CXCursor last =
        member->field->is_base ? clang_getNullCursor() : cursor_last_child(member->cursor);
    if (!clang_isExpression(last.kind) || member->is_bit_field)
        return clang_getNullCursor();
    IrType *type = member->field->is_reference ? member->field->type->element : member->field->type;
    bool ends_it = clang_equalLocations(clang_getRangeEnd(clang_getCursorExtent(last)),
                                        clang_getRangeEnd(clang_getCursorExtent(member->cursor)));
    bool fits = ir_same_type(type_of_cursor(lowering, last), type);
    return ends_it && fits ? last : clang_getNullCursor();
}

static void read_methods(Lowering *lowering, IrType *type) {
    Record *record = type->source;
    bool is_declared[SPECIAL_COUNT + 1] = {0};
    const Cursors *callable = record_methods(lowering, type);
    Cursors methods = {0};
    EACH(method, &record->stand_ins)
        PUSH(lowering->arena, &methods, *method);
    EACH(method, callable)
        PUSH(lowering->arena, &methods, *method);
    EACH(method, &methods) {
        SpecialMember special = record_special_kind(*method);
        bool is_usable = !clang_CXXMethod_isDeleted(*method);
        bool matters = special != SPECIAL_COUNT || method->kind == CXCursor_Constructor;
        bool is_written = matters && is_usable && !function_is_defaulted(*method);
        type->is_polymorphic |= clang_CXXMethod_isVirtual(*method);
        record->has_constructors |= is_written && method->kind == CXCursor_Constructor;
        is_declared[special] |= is_usable;
        if (is_written && special != SPECIAL_COUNT)
            record->written[special] = *method;
        if (special == SPECIAL_DESTRUCTOR && clang_CXXMethod_isVirtual(*method))
            record->does_work[special] = true;
    }
    if (!is_declared[SPECIAL_MOVE])
        record->written[SPECIAL_MOVE] = record->written[SPECIAL_COPY];
    if (!is_declared[SPECIAL_MOVE_ASSIGNMENT])
        record->written[SPECIAL_MOVE_ASSIGNMENT] = record->written[SPECIAL_COPY_ASSIGNMENT];
}

static Record *with_specials(Lowering *lowering, IrType *type) {
    Record *record = type->source;
    if (record->specials_known)
        return record;
    record->specials_known = true;
    read_methods(lowering, type);
    // A pair's assignment operators are written out, but only assign its two members.
    if (text_among(type->name, "std::pair thrust::pair cuda::std::pair"))
        record->written[SPECIAL_COPY_ASSIGNMENT] = record->written[SPECIAL_MOVE_ASSIGNMENT] =
            clang_getNullCursor();
    Cursors bases = type->size ? cursor_bases(lowering->arena, record->type) : (Cursors){0};
    EACH(cursor, &bases) {
        IrType *base = type_of_cursor(lowering, *cursor);
        if (base->kind == TYPE_RECORD)
            with_specials(lowering, base);
        type->is_polymorphic |= base->is_polymorphic || clang_isVirtualBase(*cursor);
    }
    return record;
}

static bool members_do_work(Lowering *lowering, IrType *type, SpecialMember special) {
    const RecordMembers *members = record_members(lowering, type);
    EACH(member, members)
        if ((special == SPECIAL_DEFAULT &&
             cursor_exists(record_default_initializer(lowering, member))) ||
            (!type->is_union && record_does_work(lowering, member->field->type, special)))
            return true;
    return false;
}

// To list the methods of a library's class, clang must load them all. So no more classes are looked
// into than the answer takes.
bool record_does_work(Lowering *lowering, IrType *type, SpecialMember special) {
    type = type_innermost(type);
    if (type->kind != TYPE_RECORD)
        return false;
    Record *record = with_specials(lowering, type);
    if (!record->work_known[special]) {
        record->does_work[special] = record->does_work[special] ||
                                     cursor_exists(record->written[special]) ||
                                     (type->is_polymorphic && special != SPECIAL_DESTRUCTOR) ||
                                     members_do_work(lowering, type, special);
        record->work_known[special] = record->members_known; // a member's type may lead back here
    }
    return record->does_work[special];
}

bool record_has_constructors(Lowering *lowering, IrType *type) {
    return type->kind == TYPE_RECORD && with_specials(lowering, type)->has_constructors;
}

CXCursor record_written(Lowering *lowering, IrType *type, SpecialMember special) {
    return with_specials(lowering, type)->written[special];
}

// A stand-in is replaced by a function with no body, for a model to know by name.
IrFunction *record_special_function(Lowering *lowering, IrType *type, CXCursor method) {
    if (cursor_is_record(clang_getCursorSemanticParent(method)))
        return function_of(lowering, method);
    SpecialMember special = record_special_kind(method);
    IrType *pointer = ir_pointer_to(lowering->unit, type);
    IrFunction *function =
        method.kind == CXCursor_Constructor
            ? function_invent_special(lowering, type, ROLE_CONSTRUCTOR)
            : function_invent(lowering, arena_format(lowering->arena, "%s::operator=", type->name),
                              type, pointer);
    if (special != SPECIAL_DEFAULT) {
        IrVariable *source = function_add_parameter(lowering, function, "", pointer);
        source->is_reference = true;
        source->is_rvalue = special == SPECIAL_MOVE || special == SPECIAL_MOVE_ASSIGNMENT;
    }
    return function;
}

IrFunction *record_destructor(Lowering *lowering, IrType *type) {
    if (!record_does_work(lowering, type, SPECIAL_DESTRUCTOR))
        return NULL;
    type = type_innermost(type);
    Record *record = type->source;
    EACH(method, &record->methods)
        if (!record->destructor && method->kind == CXCursor_Destructor)
            record->destructor = function_of(lowering, *method);
    if (!record->destructor) { // clang declares an implicit one only where it sees a use
        record->destructor = function_invent_special(lowering, type, ROLE_DESTRUCTOR);
        record->destructor->is_library = type->is_library;
    }
    return record->destructor;
}

static bool is_all_public(Lowering *lowering, CXType type) {
    Cursors fields = cursor_fields(lowering->arena, type);
    EACH(field, &fields)
        if (clang_getCXXAccessSpecifier(*field) > CX_CXXPublic)
            return false;
    if (cursor_hides_a_base(lowering->arena, type) && !fields.count)
        return false;
    Cursors bases = cursor_bases(lowering->arena, type);
    EACH(base, &bases) {
        CXType base_type = cursor_bare_type(*base);
        bool is_hidden = clang_getCXXAccessSpecifier(*base) > CX_CXXPublic;
        if ((is_hidden && clang_Type_getSizeOf(base_type) > 1) ||
            !is_all_public(lowering, base_type))
            return false;
    }
    return true;
}

// The standard leaves its layout open; the lowering and the models agree on this one.
static void describe_initializer_list(Lowering *lowering, IrType *type) {
    const RecordMembers *members = record_members(lowering, type);
    EACH(member, members) {
        member->field->name = member->field->type->kind == TYPE_POINTER ? "pointer" : "count";
        PUSH(lowering->arena, &type->fields, member->field);
    }
}

void record_describe(Lowering *lowering, IrType *type, CXType source) {
    Record *record = type->source = NEW(lowering->arena, Record);
    record->type = source;
    for (SpecialMember special = 0; special < SPECIAL_COUNT; special++)
        record->written[special] = clang_getNullCursor();
    if (text_equal(type->name, "std::initializer_list"))
        describe_initializer_list(lowering, type);
    if (!type->is_library && type->size && cursor_hides_a_base(lowering->arena, source) &&
        lowering->unit->status == STATUS_ANALYZED) {
        lowering->unit->status = STATUS_PARTIAL;
        lowering->unit->reason = arena_format(lowering->arena,
                                              "libclang %d cannot show the base class of '%s'; "
                                              "install libclang 22 and build cudalint with it",
                                              CLANG_MAJOR, type->spelling);
    }
    if (!type->size || (type->is_library && !is_all_public(lowering, source)))
        return;
    with_specials(lowering, type);
    if (type->is_library && (record_does_work(lowering, type, SPECIAL_COPY) ||
                             record_does_work(lowering, type, SPECIAL_DESTRUCTOR)))
        return;
    const RecordMembers *members = record_members(lowering, type);
    EACH(member, members)
        if (!member->is_bit_field &&
            (!type->is_library || member->field->type->size > 1 || !member->field->is_base))
            PUSH(lowering->arena, &type->fields, member->field);
}

// Stops at an assignment to a pointer member, or where its address is taken.
static enum CXChildVisitResult find_setting(CXCursor cursor, CXCursor parent, CXClientData unused) {
    (void)unused;
    bool may_set = clang_getCursorBinaryOperatorKind(parent) == CXBinaryOperator_Assign ||
                   clang_getCursorUnaryOperatorKind(parent) == CXUnaryOperator_AddrOf;
    return may_set && cursor.kind == CXCursor_MemberRefExpr &&
                   cursor_bare_type(cursor).kind == CXType_Pointer
               ? CXChildVisit_Break
               : CXChildVisit_Recurse;
}

// A file that is checked alone does not see who calls such a method.
static bool is_inline_setter(Lowering *lowering, CXCursor method) {
    CXCursor definition = cursor_definition(method);
    return !lowering->unit->job->is_linked && clang_Cursor_isFunctionInlined(definition) &&
           !cursor_exists(clang_getSpecializedCursorTemplate(method)) &&
           !function_is_library(lowering, method) &&
           clang_visitChildren(definition, find_setting, NULL);
}

static bool is_listed(Lowering *lowering, CXCursor method, bool is_inherited) {
    if (clang_CXXMethod_isDeleted(method) || method.kind == CXCursor_Destructor)
        return false;
    if (method.kind == CXCursor_Constructor)
        return !is_inherited && !function_is_defaulted(method);
    const char *name = cursor_name(lowering->arena, method);
    return clang_CXXMethod_isVirtual(method) ||
           text_among(name, "operator() allocate deallocate") ||
           text_starts_with(name, "operator new") || text_starts_with(name, "operator delete") ||
           is_inline_setter(lowering, method);
}

// The declarations in a class or in its template, member templates included.
static Cursors written_members(Lowering *lowering, const IrType *type) {
    CXCursor declaration = clang_getTypeDeclaration(((Record *)type->source)->type);
    CXCursor pattern = clang_getSpecializedCursorTemplate(declaration);
    return cursor_children(lowering->arena, cursor_exists(pattern) ? pattern : declaration);
}

static void list_aliases(Lowering *lowering, IrType *listing, const IrType *type) {
    Cursors members = written_members(lowering, type);
    EACH(member, &members)
        if (member->kind == CXCursor_TypedefDecl || member->kind == CXCursor_TypeAliasDecl)
            PUSH(lowering->arena, &listing->aliases, cursor_name(lowering->arena, *member));
}

// A derived class's methods come before those of its bases.
static void list_methods(Lowering *lowering, IrType *listing, IrType *type) {
    if (!listing->is_library && !listing->is_closure)
        list_aliases(lowering, listing, type);
    const Cursors *methods = record_methods(lowering, type);
    EACH(method, methods)
        if (is_listed(lowering, *method, listing != type))
            PUSH(lowering->arena, &listing->methods, function_of(lowering, *method));
    const RecordMembers *members = record_members(lowering, type);
    EACH(member, members)
        if (member->field->is_base && member->field->type->kind == TYPE_RECORD)
            list_methods(lowering, listing, member->field->type);
}

static bool has_constructor_template(Lowering *lowering, const IrType *type) {
    Cursors members = written_members(lowering, type);
    EACH(member, &members)
        if (member->kind == CXCursor_FunctionTemplate &&
            clang_getTemplateCursorKind(*member) == CXCursor_Constructor)
            return true;
    return false;
}

// Whether the record's call operator is a template that nothing has instantiated.
static bool lacks_call_operator(Lowering *lowering, IrType *type) {
    EACH(method, &type->methods)
        if ((*method)->role == ROLE_CALL_OPERATOR)
            return false;
    Cursors members = written_members(lowering, type);
    EACH(member, &members)
        if (cursor_is_named(*member, "operator()"))
            return true;
    return type->is_closure;
}

static bool is_declared(Lowering *lowering, IrType *type, SpecialMember special) {
    const Cursors *methods = record_methods(lowering, type);
    EACH(method, methods)
        if (record_special_kind(*method) == special && !clang_CXXMethod_isDeleted(*method))
            return true;
    return false;
}

// Whether library code would use a constructor that the compiler writes. A copy that only copies
// bytes needs none.
static bool has_implicit_constructor(Lowering *lowering, IrType *type, SpecialMember special) {
    if (cursor_exists(record_written(lowering, type, special)))
        return false;
    if (special == SPECIAL_DEFAULT)
        return is_declared(lowering, type, special) || !record_has_constructors(lowering, type);
    return record_does_work(lowering, type, special) &&
           (special == SPECIAL_COPY || is_declared(lowering, type, special) ||
            !cursor_exists(record_written(lowering, type, SPECIAL_DESTRUCTOR)));
}

static void list_implicit_constructors(Lowering *lowering, IrType *type) {
    static const SpecialMember specials[] = {SPECIAL_DEFAULT, SPECIAL_COPY, SPECIAL_MOVE};
    for (size_t index = 0; index < COUNT_OF(specials); index++) {
        if (!has_implicit_constructor(lowering, type, specials[index]))
            continue;
        IrFunction *function = function_invent_special(lowering, type, ROLE_CONSTRUCTOR);
        function->is_library = false;
        if (specials[index] != SPECIAL_DEFAULT) {
            IrVariable *source =
                function_add_parameter(lowering, function, "", ir_pointer_to(lowering->unit, type));
            source->is_reference = true;
            source->is_rvalue = specials[index] == SPECIAL_MOVE;
        }
        PUSH(lowering->arena, &type->methods, function);
    }
}

void record_list_methods(IrUnit *unit, IrType *type) {
    Lowering *lowering = unit->front_end;
    IrFunction *destructor = record_destructor(lowering, type);
    if (destructor)
        PUSH(lowering->arena, &type->methods, destructor);
    list_methods(lowering, type, type);
    if (!type->is_library && type->size) {
        list_implicit_constructors(lowering, type);
        type->has_unlisted_constructors = has_constructor_template(lowering, type);
    }
    type->has_unlisted_call_operator = !type->is_library && lacks_call_operator(lowering, type);
}
