extern int Old;
int Known = Old;
int main() { return 0; }
