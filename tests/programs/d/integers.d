/// Keeps ordinary integers where the collector looks for pointers, and prints what it then retains.
module integers;

import core.memory : GC;
import core.stdc.stdio : printf;

struct Account
{
    string owner;
    long cents;
}

__gshared Account[] accounts;
__gshared ubyte[] buffer;

void main()
{
    accounts = new Account[40_000];
    foreach (i, ref account; accounts)
        account.cents = i % 2 ? i * 25_013 : i * 3_400_031;
    foreach (i; 0 .. 200)
        buffer = new ubyte[100_000];
    GC.collect();
    printf("%zu %zu\n", GC.stats.usedSize, GC.profileStats.numCollections);
}
