/* Usage: peak COMMAND... Runs it, and then prints its peak memory in kilobytes. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **arguments) {
    int status;
    struct rusage usage;
    if (count < 2) return 2;
    if (fork() == 0) return execv(arguments[1], arguments + 1);
    if (wait4(-1, &status, 0, &usage) < 0 || status != 0) return 1;
#ifdef __APPLE__
    usage.ru_maxrss /= 1024;
#endif
    printf("\n%ld\n", usage.ru_maxrss);
}
