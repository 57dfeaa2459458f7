int hostSum(int, int);
int main() { return hostSum(2, 2) != 4; }
