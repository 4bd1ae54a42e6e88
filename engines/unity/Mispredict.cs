using System.Globalization;
using System.Runtime.InteropServices;
using UnityEngine;

/// <summary>Sends trace lines to the Mispredict extension. Does nothing without it, or outside a web build.</summary>
public static class Mispredict
{
#if UNITY_WEBGL && !UNITY_EDITOR
    [DllImport("__Internal")] private static extern int MispredictIsPresent();
    [DllImport("__Internal")] private static extern void MispredictWrite(string lines);
#else
    private static int MispredictIsPresent() => 0;
    private static void MispredictWrite(string lines) { }
#endif

    /// <summary>Test this before building a line, so that players pay nothing for it.</summary>
    public static readonly bool IsPresent = MispredictIsPresent() != 0;

    /// <summary>One JSON object, or several with a newline between them.</summary>
    public static void Write(string lines)
    {
        if (IsPresent) MispredictWrite(lines);
    }

    /// <summary>A number as a trace spells it: every digit, whatever the player's culture.</summary>
    public static string Json(double value)
    {
        if (double.IsNaN(value)) return "{\"$number\":\"NaN\"}";
        if (double.IsInfinity(value)) return value > 0 ? "{\"$number\":\"Infinity\"}" : "{\"$number\":\"-Infinity\"}";
        return value.ToString("G17", CultureInfo.InvariantCulture);
    }

    public static string Json(Vector3 value) =>
        "{\"x\":" + Json(value.x) + ",\"y\":" + Json(value.y) + ",\"z\":" + Json(value.z) + "}";
}
