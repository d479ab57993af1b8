#include "source/roles.h"

#include "base/text.h"

namespace wd {
namespace {

/// libclang has no query for constexpr, and the keyword may come out of a macro.
bool isConstexpr(CXCursor declaration) {
    const std::unique_ptr<void, decltype(&clang_PrintingPolicy_dispose)> policy(
        clang_getCursorPrintingPolicy(declaration), clang_PrintingPolicy_dispose);
    clang_PrintingPolicy_setProperty(policy.get(), CXPrintingPolicy_TerseOutput, 1);
    clang_PrintingPolicy_setProperty(policy.get(), CXPrintingPolicy_SuppressInitializers, 1);
    const std::string text = toString(clang_getCursorPrettyPrinted(declaration, policy.get()));
    return contains(text, "constexpr ") || contains(text, "consteval ");
}

bool isPlainConstant(CXCursor variable) {
    const CXType type = clang_getCanonicalType(clang_getCursorType(variable));
    return clang_isConstQualifiedType(type) && clang_isPODType(type) && !clang_isInvalidDeclaration(variable);
}

/// A function with a misspelt __global__ or __device__ is kept, so that the compiler reports the mistake.
bool hasMisspeltQualifier(const DeclarationRange& declarationRange) {
    static const std::vector<std::string> kQualifiers{"__global__", "__device__"};
    const std::span<const SourceToken> head(declarationRange.tokens.begin(),
                                            std::ranges::find(declarationRange.tokens, "(", &SourceToken::text));
    if (head.size() < 3 || head.size() == declarationRange.tokens.size()) return false;
    return std::ranges::any_of(head.first(head.size() - 2), [](const SourceToken& token) {
        return token.text == "global" || (token.text.starts_with('_') && nearMatch(token.text, kQualifiers));
    });
}

Role roleOfDeclaration(CXCursor declaration, const DeclarationRange& declarationRange, bool hasError) {
    if (runsOnDevice(declaration)) return Role::Device;
    if (isFunction(declaration)) {
        if (!isConstexpr(declaration) && !clang_CXXMethod_isDefaulted(declaration)) return Role::Host;
        return toString(clang_getCursorSpelling(declaration)).starts_with("operator") && !hasError ? Role::Device
                                                                                                   : Role::Shared;
    }
    switch (declaration.kind) {
    case CXCursor_VarDecl:
        return declarationRange.has("constexpr") || (isPlainConstant(declaration) && !hasError) ? Role::Shared
                                                                                                : Role::Host;
    case CXCursor_UsingDirective: return declarationRange.has("thrust") ? Role::Shared : Role::Device;
    case CXCursor_StaticAssert: return hasError ? Role::Host : Role::Device;
    // libclang gives this kind to a variable template and to a lone semicolon.
    case CXCursor_UnexposedDecl:
        return declarationRange.has("__device__") || declarationRange.has("__constant__") ? Role::Device : Role::Shared;
    default: return Role::Shared;
    }
}

} // namespace

bool runsOnDevice(CXCursor declaration) {
    return std::ranges::any_of(childrenOf(declaration), [](CXCursor child) {
        return child.kind == CXCursor_CUDAGlobalAttr || child.kind == CXCursor_CUDADeviceAttr ||
               child.kind == CXCursor_CUDAConstantAttr || child.kind == CXCursor_CUDASharedAttr;
    });
}

Role roleOf(const DeclarationRange& declarationRange, bool hasError) {
    std::vector<Role> roles;
    for (const CXCursor declaration : declarationRange.declarations)
        roles.push_back(roleOfDeclaration(declaration, declarationRange, hasError));
    const auto has = [&](Role role) { return std::ranges::count(roles, role) > 0; };
    if (has(Role::Device)) return has(Role::Host) ? Role::Mixed : Role::Device;
    // After a missing brace, a kernel seems to be part of what comes before it.
    if (declarationRange.has("__global__") || hasMisspeltQualifier(declarationRange)) return Role::Device;
    if (has(Role::Shared)) return Role::Shared;
    if (has(Role::Host)) return Role::Host;

    // libclang gives no cursor for an explicit instantiation, for what an #if leaves out, or for what it cannot read.
    if (declarationRange.has("__device__") || declarationRange.has("__constant__")) return Role::Device;
    return hasError || declarationRange.tokens.front().text == "template" ? Role::Host : Role::Inert;
}

bool isHostMember(const DeclarationRange& member) {
    const auto isHostFunction = [&](CXCursor declaration) {
        if (declaration.kind == CXCursor_FriendDecl && !childrenOf(declaration).empty())
            declaration = childrenOf(declaration).back();
        // A virtual function gives its class a pointer, and an empty constructor lets the class be __shared__.
        const bool isEmptyConstructor =
            declaration.kind == CXCursor_Constructor && member.tokens.size() == 5 && member.has("{");
        return isFunction(declaration) && !runsOnDevice(declaration) && !isConstexpr(declaration) &&
               !clang_CXXMethod_isDefaulted(declaration) && !clang_CXXMethod_isDeleted(declaration) &&
               !clang_CXXMethod_isVirtual(declaration) && !isEmptyConstructor;
    };
    return !member.declarations.empty() && std::ranges::all_of(member.declarations, isHostFunction) &&
           !hasMisspeltQualifier(member);
}

std::vector<std::string> namesDeclaredBy(CXCursor declaration) {
    std::vector<std::string> names{toString(clang_getCursorSpelling(declaration))};
    if (declaration.kind == CXCursor_EnumDecl)
        for (const CXCursor value : childrenOf(declaration)) names.push_back(toString(clang_getCursorSpelling(value)));
    return names;
}

} // namespace wd
