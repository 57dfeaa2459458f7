extern int Old, Limit;
int Known = Old;
int Twice = 2 * Limit;
int main() { return Twice != 42; }
