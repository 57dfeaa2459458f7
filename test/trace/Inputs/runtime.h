extern "C" {
int hipFree(void *);
int hipGetDeviceCount(int *);
const char *hipGetErrorString(int);
double hipSum(int, int, int, int, int, int, int, double, double);
}
