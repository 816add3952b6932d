// Stand-ins for the little of UnityEngine that the package uses.
using System;
using System.Collections.Generic;
using System.Web.Script.Serialization;

namespace UnityEngine
{
    public class Object { }
    public class TextAsset : Object { public string text; }
    public class HeaderAttribute : Attribute { public HeaderAttribute(string header) { } }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }

    public class MonoBehaviour : Object
    {
        public bool enabled = true;
        public Transform transform { get; } = new Transform();
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
    }

    /// <summary>It can be moved, but not turned.</summary>
    public class Transform
    {
        public Vector3 position;
        public Vector3 TransformPoint(Vector3 p) => new Vector3(position.x + p.x, position.y + p.y, position.z + p.z);
        public Vector3 TransformDirection(Vector3 direction) => direction;
    }

    public static class JsonUtility
    {
        public static T FromJson<T>(string json) => new JavaScriptSerializer().Deserialize<T>(json);
    }

    public static class Debug
    {
        public static void LogWarning(object message, Object context) { }
        public static void LogError(object message, Object context) => Console.Error.WriteLine(message);
        public static void LogException(Exception error, Object context) => Console.Error.WriteLine(error);
    }
}

namespace UnityEngine.Events
{
    public delegate void UnityAction<T>(T argument);

    public class UnityEvent<T>
    {
        readonly List<UnityAction<T>> listeners = new List<UnityAction<T>>();
        public void AddListener(UnityAction<T> listener) => listeners.Add(listener);
        public void RemoveListener(UnityAction<T> listener) => listeners.Remove(listener);
        public void Invoke(T argument) => listeners.ForEach(listener => listener(argument));
    }
}
