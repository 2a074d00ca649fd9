// Drawing offscreen, in a host's OpenGL context and on a host's Vulkan device. All must give the same picture.
#include "check.h"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <pthread.h>
#include <vulkan/vulkan.h>

enum { WIDTH = 160, HEIGHT = 120, ROW = 4 * WIDTH };
static const PleachRect whole = {0, 0, WIDTH, HEIGHT};
static PleachView *view;
static PleachImage reference;
static PleachCanvas *kept;

static PleachStatus draw_a_flag(void *user, PleachCanvas *canvas, const PleachChanges *changes) {
    (void)user, (void)changes;
    kept = canvas;
    return pleach_canvas_polygon(canvas, (PleachVec2[]){{0, 0}, {9, 0}, {9, 9}, {0, 9}}, 4, (PleachColor){1, 0, 1, 1});
}

static void expect_the_reference(const uint8_t *pixels, bool is_upside_down) {
    long difference = 0;
    for (int y = 0; y < HEIGHT; ++y) {
        const uint8_t *row = pixels + ROW * (is_upside_down ? HEIGHT - 1 - y : y);
        for (int at = 0; at < ROW; ++at) difference += abs(row[at] - reference.pixels[ROW * y + at]);
    }
    EXPECT(difference < ROW * HEIGHT / 2);
}

static void draw_until_at_rest(PleachRenderer *renderer) {
    PleachNeeds needs = {true, true};
    while (needs.tick || needs.frame) {
        OK(pleach_view_tick(view));
        if (needs.frame) OK(pleach_renderer_draw(renderer, view));
        OK(pleach_view_needs(view, &needs));
    }
}

static void *use_on_another_thread(void *renderer) {
    FAILS(INVALID_ARGUMENT, "another thread", pleach_renderer_draw(renderer, view));
    FAILS(INVALID_ARGUMENT, "another thread", pleach_renderer_free(renderer));
    return NULL;
}

static void offscreen(void) {
    PleachRenderer *renderer;
    pthread_t thread;
    OK(pleach_renderer_headless(PLEACH_BACKEND_BEST, &renderer));
    OK(pleach_renderer_render(renderer, view, &reference));
    EXPECT(reference.width == WIDTH && memcmp(reference.pixels + 4 * ROW + 16, "\xff\0\xff\xff", 4) == 0);
    // The car is in the middle, and differs from the background in a corner.
    EXPECT(memcmp(reference.pixels + ROW * HEIGHT / 2 + ROW / 2, reference.pixels + ROW - 4, 3) != 0);
    FAILS(EXPIRED, "callback", draw_a_flag(NULL, kept, NULL));
    FAILS(INVALID_ARGUMENT, "not in a host's", pleach_renderer_show_in_opengl(renderer, 0, whole));
    EXPECT(pthread_create(&thread, NULL, use_on_another_thread, renderer) == 0 && pthread_join(thread, NULL) == 0);
    OK(pleach_renderer_free(renderer));
}

static PleachFunction opengl_function(void *user, const char *name) {
    (void)user;
    return eglGetProcAddress(name);
}

static void in_opengl(void) {
    const EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    EXPECT(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    const EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    EXPECT(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    GLuint framebuffer, buffers[2];
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, buffers);
    for (int index = 0; index < 2; ++index) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffers[index]);
        glRenderbufferStorage(GL_RENDERBUFFER, index ? GL_DEPTH_COMPONENT24 : GL_RGBA8, WIDTH, HEIGHT);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, index ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, buffers[index]);
    }

    static uint8_t pixels[ROW * HEIGHT];
    PleachRenderer *renderer;
    OK(pleach_renderer_opengl(opengl_function, NULL, &renderer));
    draw_until_at_rest(renderer);
    OK(pleach_renderer_show_in_opengl(renderer, framebuffer, whole));
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    expect_the_reference(pixels, true);

    // A green wall of the host's hides the car, unless it stands behind it.
    const double focal = 1 / tan(15 * 3.14159265358979 / 180);
    const PleachMatrix projection = {{focal * HEIGHT / WIDTH, 0, 0, 0, 0, focal, 0, 0, 0, 0, -1, -1, 0, 0, -200, 0}};
    for (int is_behind = 0; is_behind < 2; ++is_behind) {
        glClearColor(0, 1, 0, 1);
        glClearDepth(is_behind ? 1 : 0.1);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        OK(pleach_renderer_draw_with_opengl_depth(renderer, view, framebuffer, whole, &projection));
        OK(pleach_renderer_show_in_opengl(renderer, framebuffer, whole));
        glReadPixels(WIDTH / 2, HEIGHT / 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        EXPECT((memcmp(pixels, "\0\xff\0", 3) != 0) == is_behind);
    }
    OK(pleach_renderer_free(renderer));
    EXPECT(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT) && eglDestroyContext(display, context));
}

static void on_vulkan(void) {
    VkInstance instance;
    VkPhysicalDevice gpu = VK_NULL_HANDLE;
    VkDevice device;
    VkQueue queue;
    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    EXPECT(!vkCreateInstance(&(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application}, NULL, &instance));
    EXPECT(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &gpu) >= 0);
    VkPhysicalDeviceVulkan13Features features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .dynamicRendering = true, .synchronization2 = true};
    const VkDeviceQueueCreateInfo one_queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo wanted = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, .queueCreateInfoCount = 1, .pQueueCreateInfos = &one_queue};
    EXPECT(!vkCreateDevice(gpu, &wanted, NULL, &device));
    vkGetDeviceQueue(device, 0, 0, &queue);

    // A linear image in the host's memory can be read without a copy.
    VkImage image;
    VkImageView image_view;
    VkDeviceMemory memory;
    VkMemoryRequirements needed;
    VkPhysicalDeviceMemoryProperties types;
    const VkImageCreateInfo linear = {
        VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D, .format = VK_FORMAT_R8G8B8A8_UNORM, .extent = {WIDTH, HEIGHT, 1},
        .mipLevels = 1, .arrayLayers = 1, .samples = 1, .tiling = VK_IMAGE_TILING_LINEAR, .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    EXPECT(!vkCreateImage(device, &linear, NULL, &image));
    vkGetImageMemoryRequirements(device, image, &needed);
    vkGetPhysicalDeviceMemoryProperties(gpu, &types);
    uint32_t type = 0;
    while (!(needed.memoryTypeBits >> type & 1 && types.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)) ++type;
    const VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needed.size, type};
    EXPECT(!vkAllocateMemory(device, &allocation, NULL, &memory));
    EXPECT(!vkBindImageMemory(device, image, memory, 0));
    const VkImageViewCreateInfo all_of_it = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = image, .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                             .format = linear.format, .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    EXPECT(!vkCreateImageView(device, &all_of_it, NULL, &image_view));

    PleachRenderer *renderer;
    OK(pleach_renderer_vulkan(&(PleachVulkanDevice){(PleachFunction)vkGetInstanceProcAddr, instance, gpu, device, queue, 0}, &renderer));
    draw_until_at_rest(renderer);
    const PleachVulkanImage target = {(uint64_t)image, (uint64_t)image_view, linear.format, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL, whole};
    FAILS(INVALID_ARGUMENT, "is null", pleach_renderer_show_in_vulkan(renderer, &(PleachVulkanImage){0}));
    OK(pleach_renderer_show_in_vulkan(renderer, &target));
    EXPECT(!vkQueueWaitIdle(queue));
    void *pixels;
    VkSubresourceLayout layout = {0};
    vkGetImageSubresourceLayout(device, image, &(VkImageSubresource){VK_IMAGE_ASPECT_COLOR_BIT}, &layout);
    EXPECT(layout.rowPitch == ROW && !vkMapMemory(device, memory, layout.offset, layout.size, 0, &pixels));
    expect_the_reference(pixels, false);

    OK(pleach_renderer_free(renderer));
    vkDestroyImageView(device, image_view, NULL);
    vkDestroyImage(device, image, NULL);
    vkFreeMemory(device, memory, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
}

int main(void) {
    PleachDocument *car;
    OK(pleach_document_sample(&car));
    OK(pleach_view_new(car, WIDTH, HEIGHT, &view));
    OK(pleach_view_add_tool(view, &(PleachTool){.draw = draw_a_flag}, NULL));
    offscreen();
    in_opengl();
    on_vulkan();
    pleach_free(reference.pixels);
    OK(pleach_view_free(view));
    OK(pleach_document_free(car));
    EXPECT(pleach_live_objects() == 0);
    return EXIT_SUCCESS;
}
