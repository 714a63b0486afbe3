/// Parses many modules, and remembers the tokens of each one's first declaration.
module modules;

import core.memory : GC;

struct Token { string text; int line; }

class Module
{
    Token[] declaration;
}

Module[] loaded;

Token[] tokenize(int lines)
{
    auto tokens = new Token[lines * 10];
    foreach (i, ref token; tokens)
        token = Token("word", cast(int) i / 10);
    return tokens;
}

Module parse(Token[] tokens)
{
    auto result = new Module;
    version (Fixed)
        result.declaration = tokens[0 .. 3].dup;
    else
        result.declaration = tokens[0 .. 3];
    return result;
}

void main()
{
    foreach (i; 0 .. 200)
        loaded ~= parse(tokenize(500));
    GC.collect();
}
