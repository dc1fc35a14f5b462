// libraries: -lwayland-client
// A program that binds the library's own version of an interface needs a listener for each event.
#include <wayland-client.h>

int main(void)
{
    return (size_t)wl_surface_interface.event_count >
           sizeof(struct wl_surface_listener) / sizeof(void (*)(void));
}
