#include "config.h"

#include "formats/members.h"

#include <glib.h>
#include <string.h>

static json_object *make_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_object_new_string(valid) : NULL;
}

void members_put(json_object *object, const char *key, json_object *value)
{
    json_object_object_add_ex(object, key, value,
                              JSON_C_OBJECT_ADD_KEY_IS_NEW | JSON_C_OBJECT_KEY_IS_CONSTANT);
}

void members_put_text(json_object *object, const char *key, const char *text)
{
    members_put(object, key, make_text(text));
}

void members_put_number(json_object *object, const char *key, uint64_t number)
{
    members_put(object, key, json_object_new_uint64(number));
}

void members_put_flag(json_object *object, const char *key, bool flag)
{
    members_put(object, key, json_object_new_boolean(flag));
}

void members_put_if_known(json_object *object, const char *key, uint64_t number, bool is_known)
{
    members_put(object, key, is_known ? json_object_new_uint64(number) : NULL);
}

void members_put_json(json_object *object, const char *key, const char *json)
{
    json_object *value = json_object_new_boolean(false);
    json_object_set_serializer(value, json_object_userdata_to_json_string, strdup(json),
                               json_object_free_userdata);
    members_put(object, key, value);
}

void members_put_numbered(json_object *object, uint64_t key, json_object *value)
{
    g_autofree char *text = g_strdup_printf("%" G_GUINT64_FORMAT, key);
    json_object_object_add(object, text, value);
}

json_object *members_put_array(json_object *object, const char *key)
{
    json_object *array = json_object_new_array();
    members_put(object, key, array);
    return array;
}

json_object *members_append_object(json_object *array)
{
    json_object *object = json_object_new_object();
    json_object_array_add(array, object);
    return object;
}

void members_append_text(json_object *array, const char *text)
{
    json_object_array_add(array, make_text(text));
}
