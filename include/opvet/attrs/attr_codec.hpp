// Between an attribute's declared type and the host's other ways to give it: text, an enum's name
// or number, and one value for a whole list.
#pragma once

#include <string_view>

#include "opvet/attrs/attr_arena.hpp"
#include "opvet/attrs/attr_table.hpp"

namespace opvet::detail {

/// Replaces `given->value` by what it stands for. What it cannot decode is either reported, or left
/// for the check of its type to refuse. Success allocates nothing while `arena` has room.
Report DecodeAttr(const AttrTable& table, const AttrDecl& decl, GivenAttr* given, AttrArena* arena);

/// Whether `value` is the text "None", and that is not one of the attribute's own choices. `decl`
/// may be null.
bool IsNoneText(const AttrDecl* decl, const AttrView& value);

/// Whether a host's map can hold a value.
using CanHold = bool (*)(const AttrView& value);

/// `value` if the host can hold it. Otherwise the number, the name or the text that decodes to it,
/// if the host can hold one of those.
AttrValue EncodeAttr(const AttrTable& table, const AttrDecl& decl, const AttrValue& value,
                     CanHold can_hold, bool prefers_names = false);

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/attrs/attr_codec.ipp"
#endif
