/// Passes the collector TypeInfos that are none, that change, and whose library is unloaded.
module odd_type_infos;

import core.memory : GC;
import core.runtime : Runtime;
import core.sys.posix.dlfcn : dlsym;

pragma(inline, false):

void allocate(const void* info)
{
    GC.malloc(8, 0, cast(const TypeInfo) info);
}

void t_garbage()
{
    // The runtime looks at the first word, and later ones compare it with TypeInfo_Struct's.
    static void*[8] nowhere = cast(void*) 8, itself;
    itself[] = itself.ptr;
    void*[8] vtable = null;
    void*[8] fake = vtable.ptr;
    foreach (info; [nowhere.ptr, itself.ptr, fake.ptr])
        allocate(info);

    auto endless = new TypeInfo_AssociativeArray;
    endless.key = endless.value = endless;
    allocate(cast(void*) endless);

    auto named = new TypeInfo_Struct;
    foreach (name; [(cast(immutable char*) 8)[0 .. 9], "S".ptr[0 .. size_t.max], "S9a\0", "Qa"])
    {
        named.mangledName = name;
        allocate(cast(void*) named);
    }
}

void t_changing()
{
    auto info = new TypeInfo_Pointer;
    foreach (target; [typeid(int), typeid(char), typeid(char)])
    {
        info.m_next = target;
        allocate(cast(void*) info);
    }
}

void main(string[] arguments)
{
    t_garbage();
    t_changing();
    foreach (path; arguments[1 .. $])
    {
        auto library = Runtime.loadLibrary(path);
        (cast(void function()) dlsym(library, "create"))();
        Runtime.unloadLibrary(library);
    }
}
