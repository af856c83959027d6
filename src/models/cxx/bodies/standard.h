// Models of the standard library's owners, wrappers and views. Each struct lies over the bytes of
// the library's own object, so it must be no larger.
#pragma once
#pragma clang system_header

#include "intrinsics.h"

namespace __cudalint {

// An object of any type that a library's object holds. Its address shows what the holder reaches.
struct held {
    any *object;
    void *address;

    constexpr void set(any &value) {
        object = &value;
        address = value.address();
    }
};

constexpr void dispose(any &object, any &deleter, bool is_global) {
    if (!object.address())
        return;
    if (deleter.is("void std::default_delete"))
        object.erase(is_global);
    else
        deleter(object.pointer());
}

// Its members that only read the pointer are in owners.c, as are those of shared_ptr.
struct MODEL("std::unique_ptr") unique_ptr {
    void *pointer;

    constexpr void constructor(any &self, any &source, any &deleter) {
        pointer = take(source);
        set_deleter(self, source.is("std::unique_ptr") ? get_deleter(source) : deleter);
    }
    MODEL("operator= reset destructor") constexpr any &reset(any &self, any &source) {
        void *taken = take(source);
        dispose(self.part(0).at(pointer), get_deleter(self), false);
        pointer = taken;
        if (source.is("std::unique_ptr"))
            set_deleter(self, get_deleter(source));
        return self;
    }
    constexpr void *release() {
        void *released = pointer;
        pointer = nullptr;
        return released;
    }
    // A deleter with no members takes no room.
    static constexpr any &get_deleter(any &self) { return self.part(1, self.size() > 8 ? 8 : 0); }

    static constexpr void set_deleter(any &self, any &deleter) {
        if (self.size() > 8)
            get_deleter(self).construct(deleter);
    }
    static constexpr void *take(any &source) {
        return source.is("std::unique_ptr") ? source.view<unique_ptr>().release()
               : source.is("pointer")       ? source.as<void *>()
                                            : nullptr;
    }
};

struct MODEL("std::shared_ptr std::__shared_ptr") shared_ptr {
    void *pointer;
    struct control {
        long owners;
        held owned, deleter;
        bool is_global;
    } *block;

    constexpr any &constructor(any &self, any &source, any &extra) {
        if (source.is("std::shared_ptr std::__shared_ptr")) {
            shared_ptr &other = source.view<shared_ptr>();
            set(extra.is("pointer") ? extra.as<void *>() : other.pointer, other.block);
            if (source.is_movable())
                other.set(nullptr, nullptr);
            else
                count(block, 1);
        } else if (source.is("std::unique_ptr")) {
            own(source.part(0).at(unique_ptr::take(source)),
                unique_ptr::get_deleter(source).keep());
        } else if (source.is("pointer")) {
            own(self.part(0).is("array") ? self.part(0).at(source.as<void *>()) : source[0],
                extra.keep());
        } else if (source.is("record")) {
            return decline();
        } else {
            set(nullptr, nullptr);
        }
        return self;
    }
    MODEL("operator= reset destructor") constexpr any &reset(any &self, any &source, any &extra) {
        control *old = block;
        constructor(self, source, extra);
        count(old, -1);
        return self;
    }

    constexpr void set(void *new_pointer, control *new_block) {
        pointer = new_pointer;
        block = new_block;
    }
    constexpr void own(any &object, any &deleter, bool is_global = false) {
        set(object.address(), allocate<control>());
        block->owners = 1;
        block->owned.set(object);
        block->deleter.set(deleter);
        block->is_global = is_global;
        // Such an object hands out owners that are not counted here.
        if (object.is("std::enable_shared_from_this"))
            escape(block);
    }
    // What may lose its last owner, and is not known to, is left to unseen code.
    static constexpr void count(control *block, long change) {
        if (!is_followed(block) || !is_known(block->owners)) {
            if (change < 0)
                expose(block);
        } else if ((block->owners += change) == 0) {
            dispose(*block->owned.object, *block->deleter.object, block->is_global);
        }
    }
};

// It keeps its value first, and then whether there is one.
struct MODEL("std::optional") optional {
    bool first_byte;

    constexpr any &constructor(any &self, any &source) {
        engaged(self) = false;
        return assign(self, source);
    }
    MODEL("operator= reset destructor") constexpr any &assign(any &self, any &source) {
        if (source.is("std::optional std::in_place_t"))
            return decline();
        if (source.is("void std::nullopt_t"))
            replace(self, false);
        else if (!is_known(source.address() == this) || source.address() != this)
            emplace(self, source);
        return self;
    }
    constexpr any &emplace(any &self, any &arguments) {
        replace(self, true);
        self.part(0).construct(arguments);
        return self.part(0);
    }
    MODEL("conversion has_value") constexpr bool test(any &self) { return engaged(self); }
    constexpr any &value_or(any &self, any &other) { return engaged(self) ? self.part(0) : other; }

    constexpr bool &engaged(any &self) { return (&first_byte)[self.part(0).size()]; }
    constexpr void replace(any &self, bool will_have_value) {
        if (self.part(0).has_destructor() && engaged(self))
            self.part(0).destroy();
        engaged(self) = will_have_value;
    }
};

// Its copies share one copy of the callable, which is therefore never destroyed.
struct MODEL("std::function") function {
    held target;

    MODEL("constructor operator=") constexpr any &assign(any &self, any &source) {
        if (source.is("std::function"))
            target = source.view<function>().target;
        else
            target.set(source.keep());
        // One that is kept where the engine does not follow may be called by any unseen code.
        if (!is_followed(this))
            expose(target.address);
        return self;
    }
    constexpr void destructor() {
        if (target.object->has_destructor())
            expose(target.address);
    }
    MODEL("operator()") constexpr any &call(any &, any &arguments) {
        if (!is_known(target.object))
            expose(target.address);
        return (*target.object)(arguments);
    }
    constexpr bool conversion() {
        return target.object->is("pointer") ? target.object->as<bool>() : target.address != nullptr;
    }
};

// Its elements and their number are reached as any container's are, in views.c.
struct MODEL("std::span std::initializer_list std::basic_string_view") view {
    void *data;
    unsigned long count;

    MODEL("constructor operator=")
    static constexpr any &assign(any &self, any &first, any &second) {
        if (second.is("integer"))
            return set(self, first[0].address(), second.as<long>());
        if (!second.is("void"))
            return set(self, first[0].address(), std::distance(first, second));
        if (first.is("pointer"))
            return set(self, first.as<void *>(), std::strlen(first));
        return set(self, std::data(first), std::size(first));
    }
    constexpr any &first(any &self, any &length) {
        return length.is("void") ? decline() : subspan(self, number(0), length.as<long>());
    }
    constexpr any &last(any &self, any &length) {
        return length.is("void") ? decline()
                                 : subspan(self, number(std::size(self) - length.as<long>()), -1);
    }
    // The length defaults to the greatest size_t, which means all the rest.
    constexpr any &subspan(any &self, any &offset, long length) {
        if (offset.is("void"))
            return decline();
        long start = offset.as<long>();
        return set(result(), self.part(0).at(data).pointer()[start].address(),
                   is_known(length) && length < 0 ? std::size(self) - start : length);
    }

    // A span whose extent is part of its type has no room for a count.
    static constexpr any &set(any &target, void *data, long count) {
        target.view<view>().data = data;
        if (target.size() > 8)
            target.view<view>().count = count;
        return target;
    }
};

struct MODEL("std::basic_string") string {
    constexpr void conversion(any &self) { view::set(result(), std::data(self), std::size(self)); }
};

struct MODEL("std") functions {
    MODEL("make_unique make_unique_for_overwrite")
    static constexpr void make_unique(any &arguments) {
        result().view<unique_ptr>().pointer = result().part(0).create(false, arguments).address();
    }
    static constexpr void make_shared(any &arguments) {
        result().view<shared_ptr>().own(result().part(0).create(true, arguments), nothing(), true);
    }
    MODEL("@(static|const|reinterpret)_pointer_cast") static constexpr void cast(any &source) {
        result().view<shared_ptr>().constructor(result(), source, nothing());
    }

    // The sum, the product or the greatest of a few integers, such as a shape's extents, is often a
    // size. Other uses of these algorithms are left to algorithms.c.
    static constexpr any &accumulate(any &first, any &last, any &initial, any &combine) {
        long count = few_integers(first, last);
        if (count < 0 || !initial.is("integer"))
            return decline();
        long total = initial.as<long>();
        for (long index = 0; index < count; index++)
            total = combine.is("void std::plus") ? total + first[index].as<long>()
                    : combine.is("std::multiplies")
                        ? total * first[index].as<long>()
                        : combine(number(total), first[index]).as<long>();
        return number(total);
    }
    static constexpr any &min_element(any &first, any &last, any &less) {
        return best(first, last, less, -1);
    }
    static constexpr any &max_element(any &first, any &last, any &less) {
        return best(first, last, less, 1);
    }

    static constexpr any &best(any &first, any &last, any &less, long sign) {
        long count = less.is("void") ? few_integers(first, last) : -1, found = 0;
        for (long index = 1; index < count; index++)
            if (is_known(found) && sign * first[index].as<long>() > sign * first[found].as<long>())
                found = index;
        return count > 1 && is_known(found) ? first[found].pointer() : decline();
    }
    // Their number, or -1.
    static constexpr long few_integers(any &first, any &last) {
        long count = std::distance(first, last);
        bool is_plain = first.is("pointer __gnu_cxx::__normal_iterator") && first[0].is("integer");
        return is_plain && is_known(count) && count <= 16 ? count : -1;
    }
};

} // namespace __cudalint
