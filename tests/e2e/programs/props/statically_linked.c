// flags: -static
int main(void) {}
